// What a JIT offers to batches. LLVM costs time and memory that most commands do not need, and some
// builds have none, so this header names nothing of LLVM's.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/batch/frame.h"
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
  planes::Use planes = planes::Use::WhereQuicker;
};

/// Runs one function for the lanes whose bits are set, of which there is at least one. If no rule
/// ends the game, it runs for all. If any fails a check, it returns 0 at once and the frame is
/// spoilt for every lane.
using Kernel = int32_t (*)(int32_t* frame, int32_t turn, uint64_t lanes);

/// Adds some lanes of a run of rows to a `Tally`'s counters. Its time grows with `each_slot`.
using Counter = void (*)(const void* rows, int32_t slots, uint64_t* counters, int32_t each_slot,
                         int32_t below_lowest, uint64_t lanes);

/// Keeps its kernels alive. Any number of threads can run them at once.
class MachineCode {
 public:
  virtual ~MachineCode() = default;

  /// The games in one vector, and in all of those that run together, which is at most 64.
  int32_t vector_width = 0;
  int32_t lanes = 0;
  size_t frame_bytes = 0;
  /// One for each variable.
  std::vector<Place> places;
  /// For each measure, where its slots are after `unpack`, each with a row of its own.
  std::vector<Place> results;
  void (*unpack)(int32_t* frame) = nullptr;
  /// Sets a frame up for the games from `first` on.
  void (*start)(int32_t* frame, uint64_t seed, uint64_t first) = nullptr;
  /// The same, but it leaves the slots as they are.
  void (*seed)(int32_t* frame, uint64_t seed, uint64_t first) = nullptr;
  /// A bit for each lane whose game a rule has ended. It is null if none can.
  uint64_t (*ended)(const int32_t* frame) = nullptr;
  Counter count_words = nullptr;
  /// For this one, `below_lowest` is without the bias.
  Counter count_bytes = nullptr;
  /// One for each of `ir::batch_functions`, or null where there is nothing to do.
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

  int32_t vector_width = 0;

  int32_t lanes = 0;
  size_t frame_bytes = 0;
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
