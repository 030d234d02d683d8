// A function's single instructions.
#include <algorithm>
#include <utility>

#include "runtime/solver/assembler.h"
#include "runtime/solver/slice.h"

namespace muster::solver {

using ir::Op;

namespace {

/// 64 MB, and as much again in the machine's key.
constexpr size_t kMostTableCells = size_t{1} << 24U;
constexpr int32_t kLongestWithoutCopy = 24;

}  // namespace

int32_t Assembler::operand(const ir::Instruction& instruction, size_t number) {
  if (number >= instruction.operands.size()) return Machine::kUnused;
  const ir::Instruction& source = (*function_)[instruction.operands[number]];
  if (source.op == Op::Turn) return Machine::kTurn;
  return source.op == Op::Constant ? constant(source.subject)
                                   : cells_[instruction.operands[number].index];
}

bool Assembler::only_turns_a_test(int32_t at) const {
  return function_->code[at].op == Op::Not && uses_[at] == std::vector{at + 1} &&
         function_->code[at + 1].op == Op::If;
}

bool Assembler::needs_no_copy(int32_t at) const {
  const ir::Instruction& read = function_->code[at];
  int32_t last = uses_[at].empty() ? at : uses_[at].back();
  // A test that is turned round is read one place later.
  if (only_turns_a_test(last)) ++last;
  for (int32_t next = at + 1; next <= last; ++next) {
    const ir::Instruction& later = function_->code[next];
    if (later.op == Op::Repeat) last = std::max(last, later.end);
    const bool overwrites = read.op == Op::Get
                                ? ir::sets_local(later.op) && later.operands[0] == read.operands[0]
                                : later.op == Op::Store && later.subject == read.subject;
    if (overwrites || later.op == Op::Each || last - at > kLongestWithoutCopy) return false;
  }
  return true;
}

void Assembler::add_instruction(int32_t at) {
  const ir::Instruction& instruction = function_->code[at];
  const Op op = instruction.op;
  if (op == Op::Constant || op == Op::Turn || op == Op::Result || only_turns_a_test(at)) return;
  // An entity's number is left out, so that machines for different entities can be equal.
  const bool names_slot = (op == Op::Load || op == Op::Store) &&
                          (*function_)[instruction.operands[0]].op == Op::Constant;
  Code code{.op = op,
            .a = names_slot ? Machine::kUnused : operand(instruction, 0),
            .b = operand(instruction, 1),
            .c = operand(instruction, 2),
            .source = &instruction};
  if (ir::is_pure(op) && question_->wants_only_odds && follows_from_turn(code)) {
    cells_[at] = cell_for_each_turn(std::move(code));
    return;
  }
  if (ir::yields_value(op)) code.result = cells_[at] = new_cell();
  if ((op == Op::Draw && is_swappable(instruction.subject)) ||
      ((op == Op::Maximum || op == Op::Check) && machine_->pinning_cells_.contains(code.a))) {
    machine_->pinning_cells_.insert(code.result);
  }

  if (op == Op::Local || op == Op::Get) {
    code = {.action = Action::Copy,
            .result = code.result,
            .a = op == Op::Local ? constant(instruction.subject) : code.a};
  }
  if (op == Op::Set) code = {.action = Action::Copy, .result = code.a, .a = code.b};
  if (op == Op::Fold) {
    code = {.op = static_cast<Op>(instruction.detail), .result = code.a, .a = code.a, .b = code.b};
  }
  if (op == Op::Load || op == Op::Store || op == Op::Draw) resolve_slots(instruction, code);
  if ((op == Op::Load || op == Op::Get) && code.action == Action::Copy && needs_no_copy(at)) {
    cells_[at] = code.a;
    return;
  }
  if (op == Op::Roll) resolve_roll(at, code);
  if (op == Op::Hits) code.action = Action::Hits;
  if (op == Op::Hits && instruction.operands.size() > 3) code.table = {operand(instruction, 3)};
  if (op == Op::Choose) resolve_choice(instruction, code);
  if (code.is_station()) {
    code.in_turn_of = in_turn_of_;
    code.loop = loop_;
  }
  emit(std::move(code));
}

bool Assembler::follows_from_turn(const Code& code) const {
  return std::ranges::all_of(std::array{code.a, code.b, code.c}, [&](int32_t cell) {
    return cell <= Machine::kTurn || constant_cells_.contains(cell) || turn_cells_.contains(cell);
  });
}

int32_t Assembler::cell_for_each_turn(Code code) {
  const auto [entry, is_new] =
      of_each_turn_.try_emplace({static_cast<int32_t>(code.op), code.source->subject,
                                 code.source->detail, code.a, code.b, code.c});
  if (is_new) {
    turn_cells_.insert(code.result = entry->second = new_cell());
    machine_->for_each_turn.push_back(std::move(code));
  }
  return entry->second;
}

void Assembler::resolve_slots(const ir::Instruction& instruction, Code& code) {
  const int32_t first = layout_->first_slot[instruction.subject];
  const std::vector<int32_t> slots = slots_touched(*layout_, *index_values_, instruction);
  if (slots.size() == 1 && instruction.op != Op::Draw) {
    const int32_t cell = slot_cell(instruction.subject, slots.front() - first);
    code = instruction.op == Op::Load
               ? Code{.action = Action::Copy, .result = code.result, .a = cell}
               : Code{.action = Action::Copy, .result = cell, .a = code.b};
    return;
  }
  code.action = instruction.op == Op::Load ? Action::Load : Action::Store;
  if (instruction.op == Op::Draw) code.action = Action::Draw;
  code.table.resize(std::ranges::max(slots) - first + 1, Machine::kUnused);
  effort_->spend(code.table.size() + (slots.size() * kStepsToFindCell));
  table_cells_ += code.table.size();
  if (table_cells_ > kMostTableCells) throw TooManyStates();
  const std::vector<int32_t>* types = merged_types(instruction.subject);
  const int32_t no_cards = instruction.op == Op::Store ? Machine::kUnused : constant(0);
  for (const int32_t slot : slots) {
    const int32_t type = (slot - first) % program_->variables[instruction.subject].width;
    code.table[slot - first] = types == nullptr || (*types)[type] == type
                                   ? slot_cell(instruction.subject, slot - first)
                                   : no_cards;
  }
}

void Assembler::resolve_choice(const ir::Instruction& instruction, Code& code) {
  code.action = Action::Choose;
  const int32_t options = program_->choices[instruction.subject].options;
  if (options == ir::kNoId) return;
  for (int32_t option = 0; option < program_->variables[options].size(); ++option) {
    code.table.push_back(slot_cell(options, option));
  }
  if (is_swappable(options)) machine_->pinning_cells_.insert(code.result);
}

void Assembler::resolve_roll(int32_t at, Code& code) {
  code.action = Action::Roll;
  const auto is_total = [&](int32_t use) { return function_->code[use].op == Op::Total; };
  code.c = constant(std::ranges::all_of(uses_[at], is_total) ? 0 : 1);
  if (uses_[at].size() != 1 || !is_total(uses_[at].front()) ||
      uses_[uses_[at].front()].size() != 1) {
    return;
  }
  const ir::Instruction& use = function_->code[uses_[uses_[at].front()].front()];
  if (use.op != Op::Band ||
      (use.operands[0].index > at && (*function_)[use.operands[0]].op != Op::Constant)) {
    return;
  }
  code.band = &use;
  code.a = operand(use, 0);
}

}  // namespace muster::solver
