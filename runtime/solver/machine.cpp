// The course of a whole game, and its cells.
#include "runtime/solver/machine.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "runtime/solver/assembler.h"
#include "runtime/solver/sink_deals.h"
#include "runtime/solver/slice.h"

namespace muster::solver {

using ir::Op;

std::vector<ir::Function*> Question::functions() {
  std::vector<ir::Function*> all;
  all.reserve(parts.size() + joint.size() + 2);
  for (ir::Function& part : parts) all.push_back(&part);
  for (Observer& observer : joint) all.push_back(&observer.function);
  if (given) all.push_back(&given->function);
  if (measure) all.push_back(&measure->function);
  return all;
}

Assembler::Assembler(Machine& machine, const ir::Program& program, const ir::SlotLayout& layout,
                     const Question& question, Effort& effort)
    : machine_(&machine),
      program_(&program),
      layout_(&layout),
      question_(&question),
      effort_(&effort) {
  for (const auto* observer : {&question.measure, &question.given}) {
    if (*observer) observers_.push_back({&**observer, new_cell(ir::kNone)});
  }
  for (const Question::Observer& observer : question.joint) {
    joint_.push_back({&observer, new_cell(ir::kNone)});
  }
  for (const ir::Function& part : question.parts) {
    can_fault_ |= std::ranges::count(part.code, Op::Check, &ir::Instruction::op) > 0;
  }
}

void Assembler::assemble() {
  const auto& parts = question_->parts;
  add_part(0);
  // With no way back to the start of the turn, less is live in it.
  const bool is_one_turn = program_->turns == 1 && question_->wants_only_odds;
  const int32_t to_first_turn = is_one_turn
                                    ? emit({.action = Action::NextTurn, .target = here() + 1})
                                    : emit({.action = Action::JumpUnless, .a = constant(0)});
  const int32_t turn_start = here();
  std::vector<int32_t> to_finish;
  const auto leave_if_over = [&] {
    to_finish.push_back(emit({.action = Action::JumpIf, .a = slot_cell(program_->over, 0)}));
  };
  if (program_->over != ir::kNoId) leave_if_over();
  bool may_have_changed = true;
  for (size_t place = 1; place + 1 < parts.size(); ++place) {
    add_part(place);
    may_have_changed |= !parts[place].code.empty();
    if (!program_->steps[place - 1].assumed && std::exchange(may_have_changed, false)) {
      judge(Timing::FirstTurnWhen);
    }
    if (program_->over != ir::kNoId && !parts[place].code.empty()) leave_if_over();
  }
  int32_t to_next_turn = ir::kNoId;
  if (!is_one_turn) {
    to_finish.push_back(emit({.action = Action::JumpIf,
                              .a = compute(Op::Equal, Machine::kTurn, constant(program_->turns))}));
    judge(Timing::EachTurn);
    to_next_turn = emit({.action = Action::JumpUnless, .a = constant(0)});
  }

  for (const int32_t jump : to_finish) land(jump);
  add_part(parts.size() - 1);
  for (const Timing timing : {Timing::FirstTurnWhen, Timing::EachTurn, Timing::AtEnd}) {
    judge(timing);
  }
  conclude();
  if (!is_one_turn) {
    // This comes last, so that every game has finished the turn before any starts the next.
    land(to_first_turn);
    land(to_next_turn);
    emit({.action = Action::NextTurn, .target = turn_start});
  }
  // A station among entities that can be swapped has to stay in its place.
  if (question_->symmetry.kind != ir::kNoId) return;
  for (const std::vector<int32_t>& bounds : std::views::reverse(deals_)) {
    effort_->spend(machine_->code.size() * kStepsToFindCell);
    sink_deal(machine_->code, bounds);
  }
}

void Assembler::copy(int32_t into, int32_t from) {
  emit({.action = Action::Copy, .result = into, .a = from});
}

int32_t Assembler::compute(Op op, int32_t a, int32_t b) {
  const int32_t result = new_cell();
  emit({.op = op, .result = result, .a = a, .b = b});
  return result;
}

int32_t Assembler::constant(int32_t number) {
  const auto [entry, is_new] = constants_.try_emplace(number);
  if (is_new) constant_cells_.insert(entry->second = new_cell(number));
  return entry->second;
}

int32_t Assembler::slot_cell(int32_t variable, int32_t index) {
  const int32_t slot = layout_->first_slot[variable] + index;
  const auto [entry, is_new] = machine_->slot_cells.try_emplace(slot);
  if (!is_new) return entry->second;
  entry->second = new_cell(starting_value(variable, index));
  if (is_swappable(variable)) {
    auto& [entity_class, cells] = machine_->entity_cells_[index];
    entity_class = question_->symmetry.classes[index];
    cells[variable] = entry->second;
  }
  return entry->second;
}

const std::vector<int32_t>* Assembler::merged_types(int32_t variable) const {
  const auto merged = question_->merged_cards.find(program_->variables[variable].deck);
  return merged == question_->merged_cards.end() ? nullptr : &merged->second;
}

int32_t Assembler::starting_value(int32_t variable, int32_t index) const {
  const std::vector<int32_t>& initial = program_->variables[variable].initial;
  const std::vector<int32_t>* types = merged_types(variable);
  if (types == nullptr) return initial[index];
  const int32_t own = index % program_->variables[variable].width;
  int32_t cards = 0;
  for (int32_t type = own; type < std::ssize(*types); ++type) {
    if ((*types)[type] == own) cards += initial[index - own + type];
  }
  return cards;
}

bool Assembler::is_swappable(int32_t variable) const {
  return question_->symmetry.kind != ir::kNoId &&
         program_->variables[variable].kind == question_->symmetry.kind;
}

void Assembler::add_part(size_t place) {
  add_function(question_->parts[place]);
  note_courses(place);
  if (std::ranges::count(question_->noting_places, place) == 0) return;
  Code note{.action = Action::Note, .result = Machine::kHistory, .a = Machine::kHistory};
  for (const int32_t slot : question_->shared_slots) {
    const int32_t variable = variable_of(*layout_, slot);
    note.table.push_back(slot_cell(variable, slot - layout_->first_slot[variable]));
  }
  emit(note);
}

void Assembler::judge(Timing timing) {
  judge_jointly(timing);
  const bool counts_at_once = !question_->given;
  for (const auto& [observer, cell] : observers_) {
    if (observer->timing != timing) continue;
    std::vector<int32_t> skips;
    if (timing == Timing::FirstTurnWhen) {
      skips.push_back(
          emit({.action = Action::JumpUnless, .a = compute(Op::Equal, cell, constant(ir::kNone))}));
    }
    if (timing == Timing::EachTurn && !counts_at_once) {
      skips.push_back(emit({.action = Action::JumpUnless,
                            .a = compute(Op::Equal, Machine::kTurn, constant(question_->turn))}));
    }
    const int32_t value = add_function(observer->function);
    if (timing == Timing::FirstTurnWhen) {
      skips.push_back(emit({.action = Action::JumpUnless, .a = value}));
      copy(cell, counts_at_once || cell != observers_.front().cell ? constant(1) : Machine::kTurn);
    } else if (!counts_at_once) {
      copy(cell, value);
    }
    if (counts_at_once) {
      emit({.action = Action::Observe,
            .a = timing == Timing::FirstTurnWhen ? Machine::kTurn : value,
            .c = constant(timing == Timing::EachTurn ? 1 : 0)});
    }
    if (counts_at_once && timing == Timing::FirstTurnWhen && !can_fault_) {
      emit({.action = Action::Stop});
    }
    for (const int32_t skip : skips) land(skip);
  }
}

void Assembler::conclude() {
  conclude_jointly();
  std::optional<int32_t> skip;
  if (question_->measure) {
    int32_t value = observers_.front().cell;
    if (question_->given) {
      skip = emit({.action = Action::JumpUnless,
                   .a = compute(Op::Less, constant(0), observers_.back().cell)});
    } else if (question_->measure->timing == Timing::EachTurn) {
      value = Machine::kTurn;
    } else {
      skip = emit({.action = Action::JumpUnless,
                   .a = question_->measure->timing == Timing::AtEnd
                            ? constant(0)
                            : compute(Op::Equal, value, constant(ir::kNone))});
    }
    emit({.action = Action::Observe, .a = value, .c = constant(0)});
  }
  if (skip) land(*skip);
  emit({.action = Action::Stop});
}

Machine::Machine(const ir::Program& program, const ir::SlotLayout& layout, const Question& question,
                 Effort& effort) {
  Assembler(*this, program, layout, question, effort).assemble();
  // It is the marks of a pick that are nearly always as they began.
  settles_cells_ = question.wants_only_odds && !entity_cells_.empty() &&
                   std::ranges::count(code, Action::Draw, &Code::action) > 0;
}

}  // namespace muster::solver
