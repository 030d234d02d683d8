#include "runtime/passes/resume.h"

#include <array>
#include <utility>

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

}  // namespace

Program resumed(Program program, const Standing& standing) {
  for (size_t id = 0; id < standing.slots.size(); ++id)
    program.variables[id].initial = standing.slots[id];
  if (standing.place == 0) return program;

  program.setup = {program.setup.name, {}};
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
    builder.when(builder.equals(turn, standing.turn), [&] {
      if (place == standing.place) set(is_live);
      if (place == steps && has_ended) set(program.over);
    });
    const int32_t first_turn = standing.turn + (place < standing.place ? 1 : 0);
    builder.when(builder.at_least(turn, builder.constant(first_turn)),
                 [&] { copy_into(builder, function); });
    function = builder.finish();
    remove_dead_code(function);
  }
  for (size_t at = 0; at < program.measures.size(); ++at) {
    remember(program, program.measures[at], standing.measured[at], standing.turn, is_live);
  }
  return program;
}

void blank_out(Program& program, Measure& measure, const std::vector<int32_t>& subjects) {
  const int32_t column = append(program.columns, {measure.name + " is withheld", subjects});
  amend(program, measure, [&](Builder& builder, Value subject) {
    return std::pair(builder.lookup(column, subject),
                     builder.constant(measure.timing == Timing::FirstTurnWhen ? 0 : kNone));
  });
}

}  // namespace muster::ir
