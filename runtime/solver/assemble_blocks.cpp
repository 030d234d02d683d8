// A function's conditions and loops.
#include <algorithm>
#include <tuple>
#include <utility>

#include "runtime/pools/loops.h"
#include "runtime/solver/assembler.h"

namespace muster::solver {

using ir::Op;

namespace {

constexpr size_t kFewestInCrowd = 3;

}  // namespace

int32_t Assembler::add_function(const ir::Function& function) {
  function_ = &function;
  index_values_ = std::make_unique<IndexValues>(*program_, function);
  cells_.assign(function.code.size(), Machine::kUnused);
  uses_.assign(function.code.size(), {});
  for (int32_t at = 0; at < function.size(); ++at) {
    for (const ir::Value operand : function.code[at].operands) uses_[operand.index].push_back(at);
  }
  add_range(0, function.size());
  return function.code.empty() || function.code.back().op != Op::Result
             ? Machine::kUnused
             : operand(function.code.back(), 0);
}

void Assembler::add_range(int32_t from, int32_t to) {
  // Conditions can be nested too deeply to recurse into, as loops cannot.
  std::vector<int32_t> skips;
  for (int32_t at = from; at < to; ++at) {
    const ir::Instruction& instruction = function_->code[at];
    if (instruction.op == Op::Each) {
      at = add_loop(at, to);
    } else if (instruction.op == Op::If) {
      const bool is_negated = only_turns_a_test(instruction.operands[0].index);
      skips.push_back(emit(
          {.action = is_negated ? Action::JumpIf : Action::JumpUnless,
           .a = operand(is_negated ? (*function_)[instruction.operands[0]] : instruction, 0)}));
    } else if (instruction.op == Op::End) {
      land(skips.back());
      skips.pop_back();
    } else if (instruction.op == Op::Repeat) {
      add_repeat(at);
      at = instruction.end;
    } else {
      add_instruction(at);
    }
  }
}

void Assembler::add_repeat(int32_t at) {
  const ir::Instruction& repeat = function_->code[at];
  if (const auto folds = folds_of_like_rolls(*function_, at); folds && !folds->empty()) {
    std::map<int32_t, Op> sums;
    for (const auto& [local, fold] : *folds) sums[cells_[local.index]] = fold;
    const int32_t start = here();
    add_range(at + 1, repeat.end);
    Code sum = machine_->cut_term(start, sums, constant_cells_, *effort_);
    sum.a = operand(repeat, 0);
    sum.in_turn_of = in_turn_of_;
    sum.loop = loop_;
    emit(std::move(sum));
    return;
  }
  const int32_t counter = cells_[at] = new_cell();
  copy(counter, constant(0));
  const int32_t head = here();
  const int32_t leave =
      emit({.action = Action::JumpUnless, .a = compute(Op::Less, counter, operand(repeat, 0))});
  add_range(at + 1, repeat.end);
  emit({.op = Op::Add, .result = counter, .a = counter, .b = constant(1)});
  emit({.action = Action::JumpUnless, .a = constant(0), .target = head});
  land(leave);
}

int32_t Assembler::add_loop(int32_t first, int32_t to) {
  const auto& code = function_->code;
  std::vector<int32_t> turns;
  for (int32_t at = first; at < to && are_turns_of_one_loop(code[first], code[at]);
       at = code[at].end + 1) {
    turns.push_back(at);
  }
  const int32_t last = code[turns.back()].end;
  if (code[first].subject == kPartOfDeal) {
    std::vector<int32_t>& bounds = deals_.emplace_back(1, here());
    for (const int32_t at : turns) {
      add_range(at + 1, code[at].end);
      bounds.push_back(here());
    }
    return last;
  }
  const bool swaps = code[first].subject == question_->symmetry.kind;
  if (swaps) {
    std::map<int32_t, int32_t> sizes;
    for (const int32_t at : turns) ++sizes[question_->symmetry.classes[code[at].range.low]];
    std::ranges::sort(turns, {}, [&](int32_t at) {
      const int32_t entity_class = question_->symmetry.classes[code[at].range.low];
      return std::tuple(-sizes[entity_class], entity_class, at);
    });
    std::map<int32_t, int32_t> order;
    for (const int32_t at : turns) order.emplace(code[at].range.low, order.size());
    loop_ = ir::append(machine_->loop_orders_, std::move(order));
  }
  const auto class_of = [&](int32_t at) {
    return swaps ? question_->symmetry.classes[code[at].range.low] : at;
  };
  for (auto next = turns.begin(); next != turns.end();) {
    const auto end = std::find_if(next, turns.end(),
                                  [&](int32_t at) { return class_of(at) != class_of(*next); });
    const std::span<const int32_t> alike(std::exchange(next, end), end);
    const bool is_crowd = swaps && question_->wants_only_odds && alike.size() >= kFewestInCrowd &&
                          rolls_once(alike.front());
    const int32_t crowd = is_crowd ? emit({.action = Action::Crowd}) : ir::kNoId;
    for (const int32_t at : alike) {
      if (swaps) in_turn_of_ = code[at].range.low;
      add_range(at + 1, code[at].end);
    }
    if (is_crowd) close_crowd(crowd, class_of(alike.front()));
  }
  if (swaps) in_turn_of_ = loop_ = ir::kNoId;
  return last;
}

bool Assembler::rolls_once(int32_t turn) const {
  int32_t rolls = 0;
  for (int32_t at = turn + 1; at < function_->code[turn].end; ++at) {
    const Op op = function_->code[at].op;
    if (op == Op::Repeat || (ir::is_chance(op) && op != Op::Roll)) return false;
    rolls += op == Op::Roll ? 1 : 0;
  }
  return rolls == 1;
}

void Assembler::close_crowd(int32_t crowd, int32_t entity_class) {
  int32_t entities = 0;
  for (Code& each : std::span(machine_->code).subspan(crowd)) {
    if (each.action != Action::Roll) continue;
    each.target = entities++;
    machine_->code[crowd].source = each.source;
  }
  land(crowd);
  machine_->crowds_[crowd] = {entity_class, entities};
}

}  // namespace muster::solver
