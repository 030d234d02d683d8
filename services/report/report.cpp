#include "services/report/report.h"

#include <algorithm>

#include "services/analysis/diff.h"
#include "services/report/report_page.h"

namespace muster {
namespace {

/// A report should come in a moment, so the solver gets less room than `odds` gives it.
constexpr uint64_t kStatesForReport = 50'000;
/// A band of 8 games in 10 hardly moves beyond this.
constexpr uint64_t kStrengthGames = 20'000;

SolveOrSample method_for(const ReportOptions& options) {
  return {{.most_states = kStatesForReport}, {options.first, options.games, Engine::Auto, 0}};
}

Findings investigate(const SharedRules& rules, const ReportOptions& options,
                     const Progress& progress) {
  SolveOrSample how = method_for(options);
  Answer answer = answer_rules(*rules, how, part_of(progress, 0, 2));
  how.batch.games = std::min(how.batch.games, kStrengthGames);
  return {rules, std::move(answer), sample_strength(*rules, how.batch, part_of(progress, 1, 2)),
          how.batch.games};
}

SharedRules without_mods(const CompiledRules& rules) {
  Request plain = rules.request();
  plain.mods.clear();
  SharedRules bare = rules.with(plain);
  // An option can be about something that only a mod has.
  if (!bare->is_sound()) bare = rules.with({.ruleset = plain.ruleset, .asks = plain.asks});
  if (!bare->is_sound() && !plain.ruleset.empty()) bare = rules.with({.ruleset = plain.ruleset});
  bare->demand_sound();
  return bare;
}

}  // namespace

std::string make_report(const SharedRules& rules, const ReportOptions& options) {
  if (rules->request().mods.empty())
    return write_report(investigate(rules, options, options.progress), nullptr);
  const Findings after = investigate(rules, options, part_of(options.progress, 0, 3));
  const Findings before =
      investigate(without_mods(*rules), options, part_of(options.progress, 1, 3));
  const WithoutMods plain{&before,
                          diff_answers(*before.rules, before.answer, *rules, after.answer,
                                       method_for(options).batch, part_of(options.progress, 2, 3))};
  return write_report(after, &plain);
}

}  // namespace muster
