#include "runtime/passes/resume.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/ir/verify.h"
#include "runtime/passes/answer_sheet.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

using Timing = Measure::Timing;

/// The measure comes to give the other value where the condition holds.
void amend(
    Program& program, Measure& measure,
    const std::function<std::pair<Value, Value>(Builder&, Value subject)>& condition_and_other) {
  Builder builder(program, measure.function.name);
  const Value subject = builder.parameter(0, Range::indices(program.subject_count(measure)));
  const auto [is_other, other] = condition_and_other(builder, subject);
  const Value own = builder.guarded(builder.negate(is_other), [&] {
    return copy_into(builder, measure.function, std::array{subject});
  });
  measure.function = builder.finish(builder.select(is_other, other, own));
  remove_dead_code(measure.function);
}

void remember(Program& program, Measure& measure, std::vector<int32_t> past, int32_t turn,
              int32_t is_live) {
  if (measure.timing == Timing::AtEnd) return;
  const int32_t width = measure.timing == Timing::EachTurn ? program.turns : 1;
  past.resize(std::max(program.subject_count(measure), 1) * width, kNone);
  const int32_t column = append(program.columns, {measure.name + " so far", std::move(past)});
  amend(program, measure, [&](Builder& builder, Value subject) {
    const Value now = builder.turn({1, program.turns});
    if (measure.timing == Timing::EachTurn) {
      const Value row = builder.apply(Op::Multiply, {subject, builder.constant(width)});
      const Value slot =
          builder.apply(Op::Add, {row, builder.apply(Op::Subtract, {now, builder.constant(1)})});
      return std::pair(builder.apply(Op::Less, {now, builder.constant(turn)}),
                       builder.lookup(column, slot));
    }
    const Value when = builder.lookup(column, subject);
    const Value is_waiting = builder.negate(builder.load(is_live, builder.constant(0)));
    return std::pair(
        builder.apply(Op::Or, {builder.negate(builder.equals(when, kNone)), is_waiting}),
        builder.apply(Op::Equal, {now, when}));
  });
}

/// The function that is in hand, with its arguments, its turn and its answers built in.
Function with_answers(Program& program, const Unfinished& unfinished, const Standing& standing) {
  const Function& function = unfinished.entry == kNoId ? *program.sequence()[standing.place]
                                                       : program.entries[unfinished.entry].function;
  const AnswerSheet sheet = AnswerSheet::for_only(program, function, unfinished.answers);
  for (const Answer& answer : unfinished.answers) {
    if (const auto mark = sheet.mark_for(answer))
      program.variables[mark->variable].initial[mark->slot] = mark->value;
  }
  Builder builder(program, function.name);
  copy_into(builder, sheet.answered(program, function), {},
            [&](const Instruction& instruction) -> std::optional<Value> {
              if (instruction.op == Op::Turn) return builder.constant(standing.turn);
              if (instruction.op != Op::Parameter) return std::nullopt;
              return builder.constant(unfinished.arguments.at(instruction.subject));
            });
  return builder.finish();
}

/// What a position has in hand, which is played first.
struct InHand {
  Function function;
  /// A step that has begun is replaced by it for that turn, and an entry comes before the step.
  bool is_step = false;
  bool is_entry = false;
};

void resume_setup(Program& program, const InHand& in_hand) {
  Builder builder(program, program.setup.name);
  copy_into(builder, in_hand.function);
  if (!in_hand.is_step) copy_into(builder, program.setup);
  program.setup = builder.finish();
  remove_dead_code(program.setup);
}

void resume_turns(Program& program, const Standing& standing, const InHand& in_hand) {
  program.setup = {program.setup.name, {}};
  // An entry can end the game, so it needs a step after which no measure is taken.
  if (in_hand.is_entry && standing.place <= std::ssize(program.steps)) {
    const auto next = program.steps.begin() + standing.place - 1;
    if (!next->assumed) program.steps.insert(next, {next->phase, next->place, true, {"entry", {}}});
  }
  const int32_t is_live =
      append(program.variables, {.name = "resumed", .range = Range::yes_or_no(), .initial = {0}});
  const bool has_ended =
      program.over != kNoId && std::exchange(program.variables[program.over].initial[0], 0) == 1;
  const auto steps = static_cast<int32_t>(program.steps.size());
  for (int32_t place = 1; place <= steps + 1; ++place) {
    Function& function = place > steps ? program.finish : program.steps[place - 1].function;
    Builder builder(program, function.name);
    const auto set = [&](int32_t flag) {
      builder.store(flag, builder.constant(0), builder.constant(1));
    };
    const Value turn = builder.turn({1, program.turns});
    const bool is_next = place == standing.place;
    builder.when(builder.equals(turn, standing.turn), [&] {
      if (is_next) set(is_live);
      if (is_next) copy_into(builder, in_hand.function);
      if (place == steps && has_ended) set(program.over);
    });
    const bool is_past = place < standing.place || (is_next && in_hand.is_step);
    Value runs = builder.at_least(turn, builder.constant(standing.turn + (is_past ? 1 : 0)));
    if (is_next && in_hand.is_entry && place <= steps && program.over != kNoId) {
      runs = builder.apply(Op::And,
                           {runs, builder.negate(builder.load(program.over, builder.constant(0)))});
    }
    builder.when(runs, [&] { copy_into(builder, function); });
    function = builder.finish();
    remove_dead_code(function);
  }
  for (size_t at = 0; at < program.measures.size(); ++at) {
    remember(program, program.measures[at], standing.measured[at], standing.turn, is_live);
  }
}

}  // namespace

Program resumed(Program program, const Standing& standing) {
  for (size_t id = 0; id < standing.slots.size(); ++id)
    program.variables[id].initial = standing.slots[id];
  InHand in_hand;
  if (const auto& unfinished = standing.unfinished) {
    in_hand = {with_answers(program, *unfinished, standing), unfinished->entry == kNoId,
               unfinished->entry != kNoId};
  }
  if (standing.place > 0) resume_turns(program, standing, in_hand);
  if (standing.place == 0 && standing.unfinished) resume_setup(program, in_hand);
  for (size_t at = 0; at < standing.withheld.size(); ++at) {
    if (std::ranges::count(standing.withheld[at], 1) == 0) continue;
    Measure& measure = program.measures[at];
    const int32_t column =
        append(program.columns, {measure.name + " is withheld", standing.withheld[at]});
    blank_out(program, measure,
              [&](Builder& builder, Value subject) { return builder.lookup(column, subject); });
  }
  verify(program);
  return program;
}

void blank_out(Program& program, Measure& measure,
               const std::function<Value(Builder&, Value subject)>& condition) {
  amend(program, measure, [&](Builder& builder, Value subject) {
    return std::pair(condition(builder, subject),
                     builder.constant(measure.timing == Timing::FirstTurnWhen ? 0 : kNone));
  });
}

}  // namespace muster::ir
