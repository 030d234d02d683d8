#include "compiler/lower/model/model.h"

#include "compiler/check/clock.h"

namespace muster {

Model::Model(const Ruleset& composed, const Sources& texts, Diagnostics& problems,
             References& meanings, const Evaluator& values)
    : ruleset(composed),
      sources(texts),
      diagnostics(problems),
      references(meanings),
      evaluator(values),
      usage(composed),
      program{.title = composed.title.text, .turns = kStandInTurns},
      vocabulary(program, Units(composed, problems), meanings, usage.word_lists) {
  diagnostics.attempt([&] { set_first_day(ruleset, program); });
  kinds.declare_all();
  diagnostics.attempt([&] { start_clock(); });
  if (usage.ends_game) program.over = storage.add_flag("over", ruleset.start);
  if (usage.ends_at_once) halted = storage.add_flag("ended at once", ruleset.start);
  if (usage.reorders_sides) {
    program.first_side = storage.add_variable({.name = "first side",
                                               .range = vocabulary.entity_type(ir::kSideKind).range,
                                               .initial = {0}},
                                              ruleset.start);
  }
  fields.check_rosters();
}

void Model::start_clock() {
  set_turns(
      ruleset,
      [&](const syntax::Expr& expr, const Type& type) { return constant(expr, &type).value; },
      program);
  const auto plays = ruleset.all<syntax::Play>();
  if (!program.calendar.turn_starts.empty() || !usage.advances_clock) return;
  const Type time = Type::time();
  const int32_t start = !plays.empty() && plays.front().second->from
                            ? constant(plays.front().second->from, &time).value
                            : 0;
  clock = storage.add_variable({.name = "time",
                                .range = time.range,
                                .initial = {start},
                                .format = vocabulary.format_of(time)},
                               ruleset.start);
}

}  // namespace muster
