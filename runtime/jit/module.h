// What the JIT module offers. It is loaded on first use, because LLVM costs time and memory that
// most commands do not need, and so this header names nothing of LLVM's.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/ir/program.h"
#include "runtime/rows/columns.h"

namespace muster {

/// `Auto` takes the JIT where compiling would cost less time than it saves.
enum class Engine : uint8_t { Auto, Jit, Interpreter };

}  // namespace muster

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
/// 1 where a game may have needed a word drawn again, so that its results are not to be trusted.
inline constexpr int32_t kSetAside = 1;
/// Four rows for each stream.
inline constexpr int32_t kStreams = 2;
inline constexpr int32_t kSlots = kStreams + (4 * ir::kStreamCount);
}  // namespace row

inline constexpr size_t kFrameAlignment = 64;

/// Aligned memory for the rows of a program's frame.
class Frame {
 public:
  Frame(size_t slots, size_t lanes)
      : blocks_(((row::kSlots + slots) * lanes * sizeof(int32_t) / kFrameAlignment) + 1) {}

  int32_t* data() { return reinterpret_cast<int32_t*>(blocks_.data()); }

 private:
  struct alignas(kFrameAlignment) Block {
    std::array<int32_t, kFrameAlignment / sizeof(int32_t)> numbers;
  };

  std::vector<Block> blocks_;
};

/// Runs one function for the active lanes, of which there is at least one. If any fails a check,
/// it returns 0 at once and the frame is spoilt for every lane.
using Kernel = int32_t (*)(int32_t* frame, int32_t turn);

/// Keeps its kernels alive. Any number of threads can run them at once.
class MachineCode {
 public:
  virtual ~MachineCode() = default;

  /// At most 64.
  int32_t lanes = 0;
  /// Sets a frame up for the games from `first` on, apart from `row::kActive`.
  void (*start)(int32_t* frame, uint64_t seed, uint64_t first) = nullptr;
  /// A bit for each lane of a row.
  uint64_t (*above_zero)(const int32_t* row) = nullptr;
  /// Adds some lanes of a run of rows to a `Tally`'s counters. Its time grows with `each_slot`.
  void (*count)(const int32_t* rows, int32_t slots, uint64_t* counters, int32_t each_slot,
                int32_t below_lowest, uint64_t lanes) = nullptr;
  /// One for each of `Program::sequence`, or null where there is nothing to do.
  std::vector<Kernel> kernels;
  std::string assembly;
};

/// The distance between one random word of a row and its next.
inline constexpr int32_t kWordStride = 2048;
/// The most rows in one call of `RowCode::evaluate`. It leaves room for starting in the middle of
/// the rows that share a call of Philox.
inline constexpr int32_t kRowsAtOnce = kWordStride - 16;

/// Machine code for one query. Any number of threads can run it at once.
class RowCode {
 public:
  virtual ~RowCode() = default;

  int32_t lanes = 0;
  /// Fills `words` with word number `use` of the rows from 4 * `first_quad` on: at least `rows`
  /// of them, and at most up to the next multiple of 128. It is null if the query draws nothing.
  void (*fill_words)(uint32_t* words, int32_t rows, uint64_t seed, uint64_t first_quad,
                     uint32_t use) = nullptr;
  /// Takes the inputs and then the outputs, for a multiple of `lanes` rows. A row that has a bad
  /// input, fails a check or needs more words is left to the interpreter: its `set_aside` becomes
  /// 1, and the function returns 1.
  int32_t (*evaluate)(int32_t* frame, void* const* columns, const uint32_t* words,
                      uint8_t* set_aside, int32_t rows) = nullptr;
  std::string assembly;
};

struct Compilers {
  std::unique_ptr<MachineCode> (*games)(const ir::Program&, const Options&);
  std::unique_ptr<RowCode> (*rows)(const ir::Program&, const RowShape&, const Options&);
};
inline constexpr const char* kCompilersSymbol = "muster_jit_compilers";

}  // namespace muster::jit
