#include "services/report/report.h"

#include <algorithm>

#include "services/analysis/analysis.h"
#include "services/report/report_page.h"

namespace muster {
namespace {

/// A report should come in a moment, so the solver gets less room than `odds` gives it.
constexpr uint64_t kStatesForReport = 50'000;
/// A band of 8 games in 10 hardly moves beyond this.
constexpr uint64_t kStrengthGames = 20'000;

Findings investigate(const SharedRules& rules, const ReportOptions& options) {
  Batch batch{options.first, options.games, Engine::Auto, 0};
  Solution solution =
      solve_rules(*rules, {.most_states = kStatesForReport, .progress = options.progress});
  Results results = solution.obstacles.empty()
                        ? std::move(solution.results)
                        : simulate_to_the_end(*rules, batch, options.progress);
  if (!results.is_exact && results.counted == 0) {
    throw Stopped(rules->shared_sources(), {Mistake(Code::BadOption, rules->compilation().given,
                                                    "No game met this condition.")
                                                .diagnostic});
  }
  batch.games = std::min(batch.games, kStrengthGames);
  return {rules, std::move(results), sample_strength(*rules, batch, options.progress), batch.games};
}

SharedRules without_mods(const CompiledRules& rules) {
  Request plain = rules.request();
  plain.mods.clear();
  SharedRules bare = rules.with(plain);
  // An option can be about something that only a mod has.
  if (!bare->is_sound()) bare = rules.with({.ruleset = plain.ruleset});
  bare->demand_sound();
  return bare;
}

}  // namespace

std::string make_report(const SharedRules& rules, const ReportOptions& options) {
  const Findings findings = investigate(rules, options);
  if (rules->request().mods.empty()) return write_report(findings, std::nullopt);
  return write_report(findings, investigate(without_mods(*rules), options));
}

}  // namespace muster
