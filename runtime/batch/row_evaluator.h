#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/batch/accelerators.h"
#include "runtime/interpreter/game.h"

namespace muster {

/// A row that has no answer. Its outputs are none, or 0 in a column of bytes.
struct BadRow {
  /// Its place in the batch, from 0.
  size_t index = 0;
  /// The input that holds no value of its type, or else the check that failed.
  std::optional<size_t> input;
  Fault fault;
};

struct RowBatch {
  std::span<const void* const> inputs;
  std::span<void* const> outputs;
  size_t rows = 0;
  /// The seed and the number of the first row, which decide the dice.
  GameId first;
  Engine engine = Engine::Auto;
  /// Called in order.
  std::function<void(const BadRow&)> on_bad_row;
  /// Called now and then with the number of rows done. Returning false stops the batch.
  std::function<bool(uint64_t)> progress;
};

/// Runs a query over columns. Any number of threads can use it at once.
class RowEvaluator {
 public:
  /// Takes a program from `ir::program_for_rows`.
  RowEvaluator(ir::Program program, RowShape shape, Accelerators accelerators = {});

  const ir::Program& program() const { return program_; }
  const RowShape& shape() const { return shape_; }

  /// Gives the number of rows done. Throws `NoJit` only if the batch insists on the JIT.
  size_t run(const RowBatch& batch);
  /// Throws `NoJit`.
  const jit::RowCode& machine_code();
  /// What the rules say in working out one row of a batch, of the channels that are wanted.
  std::vector<std::string> explain(const RowBatch& batch, size_t index,
                                   std::initializer_list<ir::Message::Channel> wanted) const;

 private:
  const jit::RowCode* code_if_worthwhile(size_t rows_left);

  ir::Program program_;
  RowShape shape_;
  Accelerators accelerators_;
  Bytecode bytecode_;

  std::mutex compiling_;
  std::unique_ptr<jit::RowCode> owned_code_;
  std::atomic<const jit::RowCode*> code_ = nullptr;
  std::atomic<bool> jit_is_unavailable_ = false;
  /// Many small batches come to justify compiling, just as one large one does.
  std::atomic<int64_t> nanoseconds_interpreting_ = 0;
  std::atomic<uint64_t> rows_interpreted_ = 0;
};

}  // namespace muster
