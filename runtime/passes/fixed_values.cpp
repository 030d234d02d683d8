#include "runtime/passes/fixed_values.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/ir/compute.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

/// Instructions to follow for a program, which keeps the pass to some milliseconds.
constexpr int64_t kMostFollowed = 3'000'000;

bool is_loop(Op op) { return op == Op::Each || op == Op::Repeat; }

/// Works out the values in one loop that follow from its entity alone.
class Tabulator {
 public:
  Tabulator(const Program& program, const Function& function, int32_t loop, int64_t& budget)
      : program_(&program),
        function_(&function),
        loop_(loop),
        end_(function.code[loop].end),
        budget_(&budget),
        is_fixed_(end_ - loop, true),
        values_(end_ - loop) {}

  /// A column for each value that the rest of the loop needs, by its instruction.
  std::map<int32_t, std::vector<int32_t>> run() {
    while (*budget_ > 0 && rule_some_out()) *budget_ -= end_ - loop_;
    if (*budget_ <= 0 || !find_wanted()) return {};
    const Membership& all = membership(loop_);
    const Instruction& each = function_->code[loop_];
    const int32_t lowest_owner =
        each.operands.empty() ? 0 : std::max((*function_)[each.operands[0]].range.low, 0);
    for (size_t at = all.starts[lowest_owner]; at < all.members.size() && *budget_ > 0; ++at) {
      values_[0] = all.members[at];
      follow(loop_ + 1, end_);
    }
    if (*budget_ <= 0) return {};
    return std::move(columns_);
  }

 private:
  bool is_fixed(Value value) const {
    return value.index < loop_ ? (*function_)[value].op == Op::Constant
                               : is_fixed_[value.index - loop_];
  }

  int32_t value_of(Value value) const {
    return value.index < loop_ ? (*function_)[value].subject : values_[value.index - loop_];
  }

  /// A local can be read before the write that spoils it, so this is repeated until it finds none.
  bool rule_some_out() {
    bool found = false;
    const auto rule_out = [&](int32_t at) {
      if (at <= loop_ || !is_fixed({at})) return;
      is_fixed_[at - loop_] = false;
      found = true;
    };
    // For each open block, the innermost one around it that depends on the game.
    std::vector<int32_t> doubtful{loop_};
    for (int32_t at = loop_ + 1; at < end_; ++at) {
      const Instruction& instruction = function_->code[at];
      const Op op = instruction.op;
      const bool can_be_fixed = op == Op::Local || op == Op::Get || sets_local(op) ||
                                opens_block(op) || op == Op::Constant ||
                                (is_pure(op) && !instruction.operands.empty());
      if (!can_be_fixed ||
          !std::ranges::all_of(instruction.operands, [&](Value each) { return is_fixed(each); }))
        rule_out(at);
      if (sets_local(op) && (!is_fixed({at}) || doubtful.back() > instruction.operands[0].index))
        rule_out(instruction.operands[0].index);
      if (opens_block(op)) doubtful.push_back(is_fixed({at}) ? doubtful.back() : at);
      if (op == Op::End) doubtful.pop_back();
    }
    return found;
  }

  /// Returns whether any of them takes an inner loop.
  bool find_wanted() {
    std::vector<bool> takes_loop(end_ - loop_);
    int32_t inner_start = 0;
    int32_t inner_end = 0;
    for (int32_t at = loop_ + 1; at < end_; ++at) {
      const Instruction& instruction = function_->code[at];
      if (is_loop(instruction.op) && at > inner_end) {
        inner_start = at;
        inner_end = instruction.end;
      }
      const int32_t outside_until = at < inner_end ? inner_start : at;
      if (sets_local(instruction.op) && is_fixed({at}) && at < inner_end)
        takes_loop[instruction.operands[0].index - loop_] = true;
      for (const Value operand : instruction.operands) {
        if (operand.index <= loop_ || !is_fixed(operand) || !takes_loop[operand.index - loop_])
          continue;
        takes_loop[at - loop_] = true;
        const bool is_used = !is_fixed({at}) || !yields_value(instruction.op) || at < inner_end;
        if (is_used && (*function_)[operand].op != Op::Local && operand.index < outside_until) {
          columns_[operand.index].assign(program_->kinds[function_->code[loop_].subject].size(),
                                         (*function_)[operand].range.low);
        }
      }
    }
    return !columns_.empty();
  }

  const Membership& membership(int32_t each) {
    return memberships_.try_emplace(each, *program_, *function_, function_->code[each])
        .first->second;
  }

  /// It enters each `If` that depends on the game, since ranges hold whatever the condition.
  void follow(int32_t from, int32_t to) {
    for (int32_t at = from; at < to && --*budget_ > 0; ++at) {
      const Instruction& instruction = function_->code[at];
      if (is_loop(instruction.op)) {
        if (is_fixed({at})) follow_loop(at);
        at = instruction.end;
      } else if (instruction.op == Op::If) {
        if (is_fixed({at}) && value_of(instruction.operands[0]) == 0) at = instruction.end;
      } else if (is_fixed({at})) {
        follow_one(at);
      }
    }
  }

  void follow_loop(int32_t at) {
    const Instruction& loop = function_->code[at];
    const int32_t operand = loop.operands.empty() ? 0 : value_of(loop.operands[0]);
    if (operand < 0) return;
    const Membership* all = loop.op == Op::Each ? &membership(at) : nullptr;
    const int32_t end = all == nullptr ? operand : all->starts[operand + 1];
    for (int32_t turn = all == nullptr ? 0 : all->starts[operand]; turn < end && --*budget_ > 0;
         ++turn) {
      values_[at - loop_] = all == nullptr ? turn : all->members[turn];
      follow(at + 1, loop.end);
    }
  }

  void follow_one(int32_t at) {
    const Instruction& instruction = function_->code[at];
    std::array<int32_t, 3> operands{};
    std::ranges::transform(instruction.operands, operands.begin(),
                           [&](Value operand) { return value_of(operand); });
    int32_t& value =
        values_[(sets_local(instruction.op) ? instruction.operands[0].index : at) - loop_];
    switch (instruction.op) {
      case Op::Constant:
      case Op::Local: value = instruction.subject; break;
      case Op::Get: value = operands[0]; break;
      case Op::Set: value = operands[1]; break;
      case Op::Fold:
        value = evaluate(static_cast<Op>(instruction.detail), operands[0], operands[1]);
        break;
      default: value = compute(*program_, instruction, operands);
    }
    if (const auto column = columns_.find(at); column != columns_.end())
      column->second[values_[0]] = value;
  }

  const Program* program_;
  const Function* function_;
  int32_t loop_;
  int32_t end_;
  int64_t* budget_;
  /// These two start at the loop.
  std::vector<bool> is_fixed_;
  std::vector<int32_t> values_;
  std::map<int32_t, Membership> memberships_;
  std::map<int32_t, std::vector<int32_t>> columns_;
};

void tabulate_in(Program& program, Function& function, int64_t& budget) {
  bool has_changed = false;
  for (int32_t loop = 0; loop < function.size() && budget > 0; ++loop) {
    if (function.code[loop].op != Op::Each) continue;
    for (auto& [at, values] : Tabulator(program, function, loop, budget).run()) {
      const std::string& kind = program.kinds[function.code[loop].subject].name;
      Instruction& instruction = function.code[at];
      instruction = {.op = Op::Lookup,
                     .operands = {{loop}},
                     .subject = append(program.columns, {"fixed for " + kind, std::move(values)}),
                     .range = instruction.range,
                     .span = instruction.span};
      has_changed = true;
    }
  }
  if (!has_changed) return;
  remove_dead_code(function);
  Builder builder(program, function.name);
  copy_into(builder, function);
  function = builder.finish();
}

}  // namespace

void tabulate_fixed_values(Program& program) {
  int64_t budget = kMostFollowed;
  for (Step& step : program.steps) tabulate_in(program, step.function, budget);
}

}  // namespace muster::ir
