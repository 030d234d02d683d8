// Events and facts for games that nobody attends, from `assume`.
#include <algorithm>
#include <numeric>

#include "compiler/check/moments.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/turns/schedule.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

Value comes_up(Emitter& emitter, const syntax::Assumption& assumption) {
  const int64_t ways = hundredths_of(emitter.model, assumption.ways);
  const int64_t out_of = hundredths_of(emitter.model, assumption.out_of);
  if (ways < 0 || out_of <= 0 || ways > out_of) {
    throw Mistake(Code::BadValue, assumption.ways.span, "A chance lies between never and always.");
  }
  if (ways == 0 || ways == out_of) return emitter.ir.constant(ways == 0 ? 0 : 1);
  const int64_t common = std::gcd(ways, out_of);
  if (out_of / common > ir::kMostThrows) {
    throw Mistake(Code::Limit, assumption.out_of.span, "A chance can be no finer than 1 in {}.",
                  ir::kMostThrows);
  }

  std::vector<int32_t> faces(out_of / common);
  std::iota(faces.begin(), faces.end(), 1);
  const int32_t die = emitter.model.storage.dice(fmt::format("1 to {}", faces.size()), {faces});
  const Value thrown =
      emitter.ir.emit({.op = Op::Roll,
                       .subject = die,
                       .stream = emitter.stream,
                       .range = ir::Range::indices(static_cast<int32_t>(faces.size()))});
  return emitter.ir.apply(Op::Less,
                          {thrown, emitter.ir.constant(static_cast<int32_t>(ways / common))});
}

int32_t turn_at(Model& model, const Expr& moment) {
  const Type time = Type::time();
  const int32_t minutes = model.constant(moment, &time).value;
  const auto& starts = model.program.calendar.turn_starts;
  // A date with no time means its first turn.
  const std::optional<Moment> written =
      moment.is<form::Time, form::Cell>() ? Moment::read(moment.name) : std::nullopt;
  const int32_t last =
      written && !written->has_time ? written->last_minute(model.program.calendar) : minutes;
  const auto found = std::ranges::find_if(
      starts, [&](int32_t start) { return start >= minutes && start <= last; });
  if (found == starts.end()) {
    throw Mistake(Code::BadTime, moment.span, "No turn of this game starts at {}.",
                  ir::describe_time(model.program.calendar, minutes));
  }
  return static_cast<int32_t>(found - starts.begin()) + 1;
}

ir::Range turns_of(Model& model, const syntax::Assumption& assumption) {
  if (assumption.time) return ir::Range::exactly(turn_at(model, assumption.time));
  const Type turn = Type::number({1, model.program.turns});
  ir::Range turns{0, model.program.turns};
  if (assumption.first_turn) {
    turns.low = model.constant(assumption.first_turn, &turn, "The turn").value;
  }
  if (assumption.last_turn) {
    turns.high = model.constant(assumption.last_turn, &turn, "The turn").value;
  }
  if (turns.low > turns.high) {
    throw Mistake(Code::BadTime, assumption.last_turn.span,
                  "The last turn comes before the first.");
  }
  return turns;
}

Value is_unattended(Emitter& emitter) {
  Model& model = emitter.model;
  if (model.program.attended == ir::kNoId) {
    model.program.attended = model.storage.add_flag("attended", model.ruleset.start);
  }
  return emitter.ir.negate(emitter.load(model.program.attended));
}

}  // namespace

void Schedule::add_assumption(const syntax::Assumption& assumption) {
  const bool is_fact = !assumption.is_rule && assumption.body.front().is<form::Assign>();
  const bool is_from_start =
      is_fact && !assumption.first_turn && !assumption.time && !assumption.each_turn;
  std::vector<int32_t> steps{is_from_start ? Steps::kSetup : Steps::kFirst};
  if (assumption.phase) steps = steps_.of(assumption.phase);
  if (!assumption.is_rule) steps.resize(1);
  const ir::Range turns = turns_of(*model_, assumption);
  if (is_fact && !is_from_start) timed_facts_.emplace_back(&assumption, turns);

  for (const int32_t step : steps) {
    add_piece(step < 0 ? step : step - 1, Purpose::Assumption, [&](Emitter& emitter) {
      if (!assumption.is_rule) emitter.scope = {};
      emitter.ir.at(assumption.body.empty() ? Span{} : assumption.body.front().span);
      Value applies = is_among(emitter, emitter.turn(), {turns});
      // The set-up and the finish have no step of assumptions for an attended game to skip.
      if (step < 0) applies = emitter.ir.apply(Op::And, {applies, is_unattended(emitter)});
      emitter.ir.when(applies, [&] {
        emitter.ir.when(assumption.ways ? comes_up(emitter, assumption) : emitter.ir.constant(1),
                        [&] { lower_block(emitter, assumption.body); });
      });
    });
  }
}

void Schedule::warn_of_unended_facts() const {
  const auto fact_of = [&](const syntax::Assumption* each) {
    return model_->sources.text(each->body.front().parts<form::Assign>().target.span);
  };
  for (const auto& [assumption, turns] : timed_facts_) {
    const bool is_window =
        assumption->last_turn && assumption->last_turn.span != assumption->first_turn.span;
    // With a chance, the turns are those on which it can begin.
    if (!is_window || assumption->ways || turns.high == model_->program.turns) continue;
    const std::string_view fact = fact_of(assumption);
    const int32_t next = turns.high + 1;
    if (std::ranges::any_of(timed_facts_, [&](const auto& other) {
          return other.second.contains(next) && fact_of(other.first) == fact;
        }))
      continue;
    model_->diagnostics.warn(
        Code::BadTime, assumption->last_turn.span,
        fmt::format(
            "'{}' keeps this value after turn {}. To end it there, give it another on turn {}.",
            fact, turns.high, next));
  }
}

}  // namespace muster
