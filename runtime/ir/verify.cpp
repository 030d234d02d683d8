#include "runtime/ir/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string_view>

#include "runtime/ir/evaluate.h"

namespace muster::ir {
namespace {

/// How many operands an operation takes, or -1 if that varies.
int operand_count(Op op) {
  if (op <= Op::Turn || op == Op::Local || op == Op::Roll || op == Op::End) return 0;
  if (op == Op::Say || op == Op::Each || op == Op::Result) return -1;
  if (op == Op::Select) return 3;
  const bool binary = op <= Op::Or || op == Op::Band || op == Op::Store || op == Op::Set ||
                      op == Op::Fold || op == Op::Choose;
  return binary ? 2 : 1;
}

class FunctionVerifier {
 public:
  FunctionVerifier(const Program& program, const Function& function, bool only_observes)
      : program_(&program),
        function_(&function),
        only_observes_(only_observes),
        visible_(function.code.size()) {}

  void run() {
    for (at_ = 0; at_ < function_->size(); ++at_) {
      const Instruction& instruction = function_->code[at_];
      verify_operands(instruction);
      if (is_pure(instruction.op)) {
        verify_pure(instruction);
      } else {
        verify_state(instruction);
        verify_input(instruction);
        verify_control(instruction);
      }
      visible_[at_] = yields_value(instruction.op);
    }
    demand(open_.empty(), "a block is not closed");
  }

 private:
  void demand(bool holds, std::string_view problem) const {
    if (!holds) {
      throw InternalError(fmt::format("bad IR at %{} of {}: {}", at_, function_->name, problem));
    }
  }

  template <class Item>
  const Item& item(const std::vector<Item>& items, int32_t id) const {
    demand(id >= 0 && id < std::ssize(items), "it refers to something that the program lacks");
    return items[id];
  }

  void demand_index(size_t operand, int64_t size) const {
    const Range index = ranges_[operand];
    demand(!index.optional && index.low >= 0 && index.high < size, "an index can be out of bounds");
  }

  void demand_condition(Range range) const {
    demand(Range::yes_or_no().contains(range), "a condition can be other than 0 or 1");
  }

  void verify_operands(const Instruction& instruction) {
    const Op op = instruction.op;
    const int count = operand_count(op);
    demand(count < 0 || count == std::ssize(instruction.operands), "wrong number of operands");
    demand(instruction.range.low <= instruction.range.high, "its range is empty");
    ranges_.clear();
    for (const Value operand : instruction.operands) {
      demand(operand && operand.index < at_ && visible_[operand.index],
             "an operand is not in scope");
      const bool wants_local =
          ranges_.empty() && (op == Op::Get || op == Op::Set || op == Op::Fold);
      demand(((*function_)[operand].op == Op::Local) == wants_local, "a local is misused");
      ranges_.push_back((*function_)[operand].range);
    }
  }

  void verify_arithmetic(Op op) const {
    const Range a = ranges_[0];
    const Range b = ranges_[1];
    demand(!a.may_be_none() && !b.may_be_none(), "arithmetic on a value that can be none");
    if (op == Op::Divide) demand(b.low > 0, "a divisor can be less than 1");
    if (op != Op::Add && op != Op::Subtract) return;
    const int64_t low = op == Op::Add ? int64_t{a.low} + b.low : int64_t{a.low} - b.high;
    const int64_t high = op == Op::Add ? int64_t{a.high} + b.high : int64_t{a.high} - b.low;
    demand(saturate(low) == low && saturate(high) == high, "a sum can overflow");
  }

  void verify_pure(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::Constant) demand(instruction.range.contains(instruction.subject), "wrong range");
    if (ranges_.empty()) return;
    if (op <= Op::Divide) verify_arithmetic(op);
    if (op >= Op::And && op <= Op::Select) demand_condition(ranges_[0]);
    if (op == Op::And || op == Op::Or) demand_condition(ranges_[1]);
    if (op == Op::Lookup) {
      demand_index(0, std::ssize(item(program_->columns, instruction.subject).values));
    }
    if (op == Op::Band) {
      demand_index(0, std::ssize(item(program_->bands, instruction.subject).rows));
    }
    if (op == Op::Total || op == Op::Face) {
      const Dice& dice = item(program_->dice, instruction.subject);
      demand_index(0, dice.throws());
      demand(Range::indices(dice.count()).contains(instruction.detail), "no such die");
    }
    demand(instruction.range.contains(range_of(*program_, instruction, ranges_)), "wrong range");
  }

  void verify_state(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::Load || op == Op::Store) {
      const Variable& variable = item(program_->variables, instruction.subject);
      demand_index(0, variable.size());
      if (op == Op::Load) demand(instruction.range.contains(variable.range), "wrong range");
      if (op == Op::Store) {
        demand(variable.range.contains(ranges_[1]),
               "the value can be outside the variable's range");
        demand(!only_observes_, "a measure changes the game");
      }
    }
    if (op == Op::Local) demand(instruction.range.contains(instruction.subject), "wrong range");
    if (op == Op::Get) demand(instruction.range.contains(ranges_[0]), "wrong range");
    const auto combine = static_cast<Op>(instruction.detail);
    if (op == Op::Fold) {
      demand(combine == Op::Add || combine == Op::Minimum || combine == Op::Maximum,
             "no such fold");
    }
    if (op == Op::Set || (op == Op::Fold && combine != Op::Add)) {
      demand(ranges_[0].contains(ranges_[1]), "the value can be outside the local's range");
    }
  }

  void verify_input(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (is_chance(op) || op == Op::Choose) {
      demand(!only_observes_, "a measure draws");
    }
    if (op == Op::Roll) {
      const Range throws = Range::indices(item(program_->dice, instruction.subject).throws());
      demand(instruction.range.contains(throws), "wrong range");
    } else if (op == Op::Draw) {
      const Variable& weights = item(program_->variables, instruction.subject);
      demand_index(0, weights.size() - instruction.detail + 1);
      demand(Range{0, kNumberLimit}.contains(weights.range), "a weight can be negative");
      demand(
          int64_t{weights.range.high} * instruction.detail <= std::numeric_limits<int32_t>::max(),
          "the weights can overflow");
      demand(instruction.range.contains(Range::indices(instruction.detail).or_none()),
             "wrong range");
    } else if (op == Op::Choose) {
      const Choice& choice = item(program_->choices, instruction.subject);
      const Range options = Range::indices(item(program_->variables, choice.options).size());
      demand(instruction.range.contains(options.joined(ranges_[1])), "wrong range");
    }
  }

  void verify_control(const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::Check) item(program_->faults, instruction.subject);
    if (op == Op::Say) {
      const auto values =
          std::ranges::count_if(item(program_->messages, instruction.subject).parts,
                                [](const auto& part) { return part.format != kNoId; });
      demand(values + 1 == std::ssize(ranges_), "wrong number of operands");
    }
    if (op == Op::Result) demand(!ranges_.empty(), "wrong number of operands");
    if (op == Op::Result) demand(at_ + 1 == function_->size(), "the result does not stand last");
    if (op == Op::If) demand_condition(ranges_[0]);
    if (op == Op::Repeat) {
      demand_index(0, kNumberLimit);
      demand(instruction.range.contains(Range::indices(ranges_[0].high)), "wrong range");
    }
    if (op == Op::Each) verify_each(instruction);
    if (opens_block(op)) open_.push_back(at_);
    if (op == Op::End) {
      demand(!open_.empty() && function_->code[open_.back()].end == at_, "it closes no block");
      std::fill(visible_.begin() + open_.back(), visible_.begin() + at_, false);
      open_.pop_back();
    }
  }

  void verify_each(const Instruction& each) const {
    const int32_t count = item(program_->kinds, each.subject).size();
    if (!ranges_.empty()) demand_index(0, kNumberLimit);
    for (int32_t entity = 0; entity < count; ++entity) {
      const bool visited =
          ranges_.empty() ||
          ranges_[0].contains(item(item(program_->columns, each.detail).values, entity));
      demand(!visited || each.range.contains(entity), "wrong range");
    }
  }

  const Program* program_;
  const Function* function_;
  bool only_observes_;
  int32_t at_ = 0;
  std::vector<bool> visible_;
  std::vector<int32_t> open_;
  /// The ranges of the current instruction's operands.
  std::vector<Range> ranges_;
};

}  // namespace

void verify(const Program& program) {
  for (const Variable& variable : program.variables) {
    if (variable.initial.empty() || !variable.range.contains(range_of(variable.initial))) {
      throw InternalError(fmt::format("bad IR: {} starts outside its range", variable.name));
    }
  }
  for (const Function* function : program.sequence()) {
    FunctionVerifier(program, *function, false).run();
  }
  for (const Entry& entry : program.entries) FunctionVerifier(program, entry.function, false).run();
  for (const Measure& measure : program.measures) {
    FunctionVerifier(program, measure.function, true).run();
  }
}

}  // namespace muster::ir
