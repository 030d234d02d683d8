// What the JIT module offers. It is loaded on first use, because LLVM costs time and memory that
// most commands do not need, and so this header names nothing of LLVM's.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::jit {

struct Options {
  /// The most games in one vector: 4, 8 or 16. The processor may allow fewer.
  int32_t widest_vector = 16;
  bool keep_assembly = false;
};

/// The memory of a group of games is a list of rows, each with one 32-bit number for each lane.
/// It is aligned to `kFrameAlignment`.
namespace row {
/// Not 0 where a lane is playing. If no rule ends the game, every lane plays and this is not read.
inline constexpr int32_t kActive = 0;
/// All zeros at first. A fault sets 1 for lanes that failed the check, and the values checked.
inline constexpr int32_t kFaulted = 1;
inline constexpr int32_t kFaultValue = 2;
/// Four rows for each stream.
inline constexpr int32_t kStreams = 3;
inline constexpr int32_t kSlots = kStreams + (4 * ir::kStreamCount);
}  // namespace row

inline constexpr size_t kFrameAlignment = 64;
inline constexpr int32_t kNoFault = -1;

/// Runs one function for the active lanes, of which there is at least one. If any fails a check,
/// it returns that instruction's index at once and the frame is spoilt for every lane.
using Kernel = int32_t (*)(int32_t* frame, int32_t turn);

/// Keeps its kernels alive. Any number of threads can run them at once.
class MachineCode {
 public:
  virtual ~MachineCode() = default;

  int32_t lanes = 0;
  /// One for each of `Program::sequence`, or null where there is nothing to do.
  std::vector<Kernel> kernels;
  std::string assembly;
};

using Compiler = std::unique_ptr<MachineCode> (*)(const ir::Program&, const Options&);
inline constexpr const char* kCompilerSymbol = "muster_jit_compiler";

}  // namespace muster::jit
