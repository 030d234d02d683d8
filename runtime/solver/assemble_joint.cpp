// Observing several things of one game together.
#include <algorithm>

#include "runtime/solver/assembler.h"

namespace muster::solver {

using ir::Op;

void Assembler::note_courses(size_t place) {
  for (size_t at = 0; at < joint_.size(); ++at) {
    const Question::Observer& observer = *joint_[at].observer;
    if (!observer.is_course) continue;
    const auto load = std::ranges::find(observer.function.code, Op::Load, &ir::Instruction::op);
    const auto stores_it = [&](const ir::Instruction& instruction) {
      return instruction.op == Op::Store && instruction.subject == load->subject;
    };
    if (place == 0 || std::ranges::any_of(question_->parts[place].code, stores_it)) {
      note_change(at, place);
    }
  }
}

void Assembler::note_change(size_t observer, size_t place) {
  const int32_t last = joint_[observer].cell;
  const int32_t value = add_function(joint_[observer].observer->function);
  const int32_t skip = emit({.action = Action::JumpIf, .a = compute(Op::Equal, last, value)});
  copy(last, value);
  emit({.action = Action::Note,
        .result = Machine::kHistory,
        .a = Machine::kHistory,
        .table = {constant(static_cast<int32_t>(observer)), Machine::kTurn,
                  constant(static_cast<int32_t>(place)), last}});
  land(skip);
}

void Assembler::judge_jointly(Timing timing) {
  bool are_all_first_turns = timing == Timing::FirstTurnWhen && !joint_.empty();
  for (size_t at = 0; at < joint_.size(); ++at) {
    const auto& [observer, cell] = joint_[at];
    const bool is_due = observer->timing == timing && !observer->is_course;
    are_all_first_turns &= is_due;
    if (!is_due) continue;
    if (timing == Timing::EachTurn) {
      note_change(at, 0);
    } else if (timing == Timing::AtEnd) {
      copy(cell, add_function(observer->function));
    } else {
      const int32_t has_come =
          emit({.action = Action::JumpUnless, .a = compute(Op::Equal, cell, constant(ir::kNone))});
      const int32_t not_yet =
          emit({.action = Action::JumpUnless, .a = add_function(observer->function)});
      copy(cell, Machine::kTurn);
      land(has_come);
      land(not_yet);
    }
  }
  if (!are_all_first_turns) return;
  // None is less than any turn.
  int32_t earliest = joint_.front().cell;
  for (const Observing& other : std::span(joint_).subspan(1)) {
    earliest = compute(Op::Minimum, earliest, other.cell);
  }
  to_conclusion_.push_back(
      emit({.action = Action::JumpUnless, .a = compute(Op::Equal, earliest, constant(ir::kNone))}));
}

void Assembler::conclude_jointly() {
  if (joint_.empty()) return;
  for (const int32_t jump : to_conclusion_) land(jump);
  Code note{.action = Action::Note,
            .result = Machine::kHistory,
            .a = Machine::kHistory,
            .table = {constant(ir::kNoId), Machine::kTurn}};
  for (const auto& [observer, cell] : joint_) {
    if (!observer->is_course && observer->timing != Timing::EachTurn) note.table.push_back(cell);
  }
  emit(std::move(note));
  emit({.action = Action::Observe, .a = constant(0), .c = constant(0)});
}

}  // namespace muster::solver
