#include "runtime/batch/row_evaluator.h"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "runtime/ir/verify.h"
#include "runtime/passes/prepare.h"
#include "runtime/passes/unused_data.h"
#include "runtime/rows/row_program.h"

namespace muster {
namespace {

using Clock = std::chrono::steady_clock;

/// Enough for the largest pool. A row that needs more goes to the interpreter.
constexpr int32_t kMostReadyWords = 128;
constexpr size_t kInterpretedAtOnce = 256;
/// Reading the clock costs as much as a hundred rows.
constexpr size_t kRowsBetweenLooks = size_t{1} << 14U;

class RowInterpreter final : public Host {
 public:
  RowInterpreter(const Bytecode& bytecode, const RowShape& shape, const RowBatch& batch)
      : program_(&bytecode.program()),
        shape_(&shape),
        batch_(&batch),
        game_(bytecode, {}, this),
        arguments_(shape.inputs.size()) {}

  /// Leaves the results in the game.
  std::optional<BadRow> work_out(size_t index) {
    for (size_t input = 0; input < arguments_.size(); ++input) {
      const auto value = shape_->inputs[input].read(batch_->inputs[input], index);
      if (!value) return BadRow{index, input, {}};
      arguments_[input] = *value;
    }
    stream_ = {batch_->first.seed, batch_->first.number + index};
    if (game_.call(function(), arguments_)) return std::nullopt;
    return BadRow{index, std::nullopt, game_.fault()};
  }

  void answer(size_t index) {
    const std::optional<BadRow> bad = work_out(index);
    for (size_t output = 0; output < shape_->outputs.size(); ++output) {
      shape_->outputs[output].write(batch_->outputs[output], index,
                                    bad ? ir::kNone : game_.result(function(), output));
    }
    if (bad && batch_->on_bad_row) batch_->on_bad_row(*bad);
  }

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Message& message = program_->messages[say.subject];
    if (std::ranges::count(wanted, message.channel) > 0) {
      heard.push_back(ir::describe(*program_, message, operands.subspan(1)));
    }
  }
  std::optional<int32_t> supply_throw(const ir::Instruction& roll) override {
    return next_throw(stream_, program_->dice[roll.subject]);
  }
  std::optional<int32_t> supply_draw(const ir::Instruction& /*draw*/,
                                     std::span<const int32_t> weights) override {
    return next_index(stream_, weights);
  }

  std::vector<ir::Message::Channel> wanted;
  std::vector<std::string> heard;

 private:
  const ir::Function& function() const { return program_->entries.front().function; }

  const ir::Program* program_;
  const RowShape* shape_;
  const RowBatch* batch_;
  Game game_;
  std::vector<int32_t> arguments_;
  RowStream stream_;
};

/// Takes runs of rows through the JIT's code, and the rows that it sets aside to `set_aside`.
class LaneRunner {
 public:
  LaneRunner(const jit::RowCode& code, const RowShape& shape, const RowBatch& batch)
      : code_(&code),
        shape_(&shape),
        batch_(&batch),
        frame_(code.frame_bytes),
        words_(std::make_unique_for_overwrite<uint32_t[]>(  // NOLINT(modernize-avoid-c-arrays)
            size_t{jit::kWordStride} * shape.words)),
        columns_(shape.inputs.size() + shape.outputs.size()) {}

  /// Does some of the rows from `first` on, and gives how many.
  size_t run(size_t first, const std::function<void(size_t)>& set_aside) {
    const size_t left = std::min<size_t>(batch_->rows - first, jit::kRowsAtOnce);
    const size_t lanes = code_->lanes;
    const size_t rows = left < lanes ? left : left - (left % lanes);
    const auto padded = static_cast<int32_t>(std::max(rows, lanes));
    for (size_t at = 0; at < columns_.size(); ++at) columns_[at] = cells(at, first);
    if (rows < lanes) pad(rows);

    const uint64_t number = batch_->first.number + first;
    const std::span words(words_.get(), size_t{jit::kWordStride} * shape_->words);
    for (int32_t use = 0; use < shape_->words; ++use) {
      code_->fill_words(&words[size_t{jit::kWordStride} * use], padded + (number % 4),
                        batch_->first.seed, number / 4, use);
    }
    const bool has_more = code_->evaluate(frame_.data(), columns_.data(),
                                          words.empty() ? nullptr : &words[number % 4],
                                          set_aside_.data(), padded) != 0;
    for (size_t at = shape_->inputs.size(); at < columns_.size() && rows < lanes; ++at) {
      std::memcpy(cells(at, first), columns_[at], rows * cell_size(at));
    }
    for (size_t row = 0; row < rows && has_more; ++row) {
      if (set_aside_.at(row) != 0) set_aside(first + row);
    }
    if (has_more) set_aside_.fill(0);
    return rows;
  }

 private:
  size_t cell_size(size_t column) const {
    const size_t inputs = shape_->inputs.size();
    return size_of(
        (column < inputs ? shape_->inputs[column] : shape_->outputs[column - inputs]).type);
  }

  void* cells(size_t column, size_t first) const {
    const size_t inputs = shape_->inputs.size();
    // The kernel takes all columns in one list, and only reads the inputs.
    void* start = column < inputs ? const_cast<void*>(batch_->inputs[column])
                                  : batch_->outputs[column - inputs];
    return static_cast<std::byte*>(start) + (first * cell_size(column));
  }

  /// The last rows fill no vector, so they are copied to where there is room for one.
  void pad(size_t rows) {
    padding_.assign(columns_.size() * code_->lanes, 0);
    for (size_t at = 0; at < columns_.size(); ++at) {
      void* room = &padding_[at * code_->lanes];
      if (at < shape_->inputs.size()) std::memcpy(room, columns_[at], rows * cell_size(at));
      columns_[at] = room;
    }
  }

  const jit::RowCode* code_;
  const RowShape* shape_;
  const RowBatch* batch_;
  jit::Frame frame_;
  std::unique_ptr<uint32_t[]> words_;  // NOLINT(modernize-avoid-c-arrays)
  std::vector<void*> columns_;
  std::vector<int64_t> padding_;
  std::array<uint8_t, jit::kRowsAtOnce> set_aside_{};
};

}  // namespace

RowEvaluator::RowEvaluator(ir::Program program, RowShape shape, Accelerators accelerators)
    : program_(std::move(program)),
      shape_(std::move(shape)),
      accelerators_(std::move(accelerators)),
      bytecode_(program_) {
  shape_.words = ir::count_words(program_.entries.front().function, kMostReadyWords);
}

const jit::RowCode& RowEvaluator::machine_code() {
  const std::scoped_lock lock(compiling_);
  if (!owned_code_) {
    ir::Program silent = ir::without_audience(program_);
    ir::remove_unused_data(silent, true);
    ir::verify(silent);
    owned_code_ = accelerators_.compilers().rows(silent, shape_, accelerators_.jit_options);
    code_ = owned_code_.get();
  }
  return *owned_code_;
}

const jit::RowCode* RowEvaluator::code_if_worthwhile(size_t rows_left) {
  if (code_ != nullptr || jit_is_unavailable_ || rows_interpreted_ < kInterpretedAtOnce)
    return code_;
  const std::chrono::duration<double> so_far = std::chrono::nanoseconds(nanoseconds_interpreting_);
  if (so_far + (so_far * rows_left / rows_interpreted_.load()) <
      std::chrono::duration<double>(seconds_to_compile(program_.entries.front().function.size()))) {
    return nullptr;
  }
  try {
    return &machine_code();
  } catch (const NoJit&) {
    jit_is_unavailable_ = true;
    return nullptr;
  }
}

size_t RowEvaluator::run(const RowBatch& batch) {
  std::optional<RowInterpreter> interpreter;
  const std::function<void(size_t)> interpret = [&](size_t index) {
    if (!interpreter) interpreter.emplace(bytecode_, shape_, batch);
    interpreter->answer(index);
  };
  std::optional<LaneRunner> lanes;
  size_t done = 0;
  std::optional<Clock::time_point> next_report;
  for (size_t next_look = kRowsBetweenLooks; done < batch.rows;) {
    if (!lanes && batch.engine != Engine::Interpreter) {
      const jit::RowCode* code = batch.engine == Engine::Jit && code_ == nullptr
                                     ? &machine_code()
                                     : code_if_worthwhile(batch.rows - done);
      if (code != nullptr) lanes.emplace(*code, shape_, batch);
    }
    if (lanes) {
      done += lanes->run(done, interpret);
    } else {
      const auto start = Clock::now();
      const size_t rows = std::min(kInterpretedAtOnce, batch.rows - done);
      for (const size_t end = done + rows; done < end; ++done) interpret(done);
      nanoseconds_interpreting_ += std::chrono::nanoseconds(Clock::now() - start).count();
      rows_interpreted_ += rows;
    }
    if (!batch.progress || done < next_look) continue;
    next_look = done + kRowsBetweenLooks;
    if (!next_report) next_report = Clock::now() + std::chrono::milliseconds(kProgressMilliseconds);
    if (Clock::now() < next_report) continue;
    if (!batch.progress(done)) break;
    next_report = Clock::now() + std::chrono::milliseconds(kProgressMilliseconds);
  }
  return done;
}

std::vector<std::string> RowEvaluator::explain(
    const RowBatch& batch, size_t index, std::initializer_list<ir::Message::Channel> wanted) const {
  RowInterpreter interpreter(bytecode_, shape_, batch);
  interpreter.wanted = wanted;
  interpreter.work_out(index);
  return interpreter.heard;
}

}  // namespace muster
