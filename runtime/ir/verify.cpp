#include "runtime/ir/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string_view>

#include "runtime/ir/evaluate.h"

namespace muster::ir {
namespace {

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

  /// How many places the subject has for an index to name.
  int64_t verify_subject(const Instruction& instruction) const {
    using Subject = Operation::Subject;
    const int32_t id = instruction.subject;
    switch (operation(instruction.op).subject) {
      case Subject::Column: return std::ssize(item(program_->columns, id).values);
      case Subject::Bands: return std::ssize(item(program_->bands, id).rows);
      case Subject::Dice: return item(program_->dice, id).throws();
      case Subject::Variable: return item(program_->variables, id).size();
      case Subject::Kind: return item(program_->kinds, id).size();
      case Subject::Choice: item(program_->choices, id); break;
      case Subject::Fault: item(program_->faults, id); break;
      case Subject::Message: item(program_->messages, id); break;
      case Subject::None:
      case Subject::Number: break;
    }
    return 0;
  }

  void verify_operands(const Instruction& instruction) {
    std::string_view sorts = operation(instruction.op).operands;
    const bool takes_more = sorts.ends_with('*');
    if (takes_more) sorts.remove_suffix(1);
    const size_t count = instruction.operands.size();
    demand(takes_more ? count >= sorts.size() : count == sorts.size(), "wrong number of operands");
    demand(instruction.range.low <= instruction.range.high, "its range is empty");
    const int64_t places = verify_subject(instruction);
    ranges_.clear();
    for (const Value operand : instruction.operands) {
      demand(operand && operand.index < at_ && visible_[operand.index],
             "an operand is not in scope");
      const char sort = ranges_.size() < sorts.size() ? sorts[ranges_.size()] : 'v';
      const Range range = ranges_.emplace_back((*function_)[operand].range);
      demand(((*function_)[operand].op == Op::Local) == (sort == 'l'), "a local is misused");
      if (sort == 'n') demand(!range.may_be_none(), "arithmetic on a value that can be none");
      if (sort == 'c')
        demand(Range::yes_or_no().contains(range), "a condition can be other than 0 or 1");
      if (sort == 'i') demand_index(ranges_.size() - 1, places);
    }
  }

  void verify_sum(Op op) const {
    const Range a = ranges_[0];
    const Range b = ranges_[1];
    const int64_t low = op == Op::Add ? int64_t{a.low} + b.low : int64_t{a.low} - b.high;
    const int64_t high = op == Op::Add ? int64_t{a.high} + b.high : int64_t{a.high} - b.low;
    demand(saturate(low) == low && saturate(high) == high, "a sum can overflow");
  }

  void verify_pure(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::Constant) demand(instruction.range.contains(instruction.subject), "wrong range");
    if (ranges_.empty()) return;
    if (op == Op::Add || op == Op::Subtract) verify_sum(op);
    if (op == Op::Divide) demand(ranges_[1].low > 0, "a divisor can be less than 1");
    if (op == Op::Face) {
      demand(
          Range::indices(program_->dice[instruction.subject].count()).contains(instruction.detail),
          "no such die");
    }
    demand(instruction.range.contains(range_of(*program_, instruction, ranges_)), "wrong range");
  }

  void verify_state(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::Load || op == Op::Store) {
      const Variable& variable = program_->variables[instruction.subject];
      if (op == Op::Load) demand(instruction.range.contains(variable.range), "wrong range");
      if (op == Op::Store) {
        demand(variable.range.contains(ranges_[1]),
               "the value can be outside the variable's range");
        demand(!only_observes_ || variable.role == Variable::Role::Scratch,
               "a measure changes the game");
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

    if (op == Op::Say) {
      const auto values =
          std::ranges::count_if(item(program_->messages, instruction.subject).parts,
                                [](const auto& part) { return part.format != kNoId; });
      demand(values + 1 == std::ssize(ranges_), "wrong number of operands");
    }

    if (op == Op::Result) demand(at_ + 1 == function_->size(), "the result does not stand last");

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
