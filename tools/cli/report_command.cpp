#include "services/analysis.h"
#include "tools/cli/workspace.h"
#include "tools/report/report.h"

namespace muster {
namespace {

/// A report should come in a moment, so the solver gets less room than `odds` gives it.
constexpr uint64_t kStatesForReport = 50'000;
/// A band of 8 games in 10 hardly moves beyond this.
constexpr uint64_t kStrengthGames = 20'000;

std::optional<Findings> investigate(const Options& options, const Request& request) {
  const SharedRules rules = compile_to_play(options, request);
  if (!rules) return std::nullopt;
  try {
    Batch batch{options.game, options.games, Engine::Auto, usable_cores()};
    Solution solution = solve_rules(*rules, {.most_states = kStatesForReport});
    const std::optional<Results> results =
        solution.obstacles.empty() ? solution.results : simulate_rules(*rules, batch);
    if (!results || (!results->is_exact && results->counted == 0)) {
      throw Stopped(
          {Mistake(Code::BadOption, rules->compilation().given, "No game met this condition.")
               .diagnostic});
    }
    batch.games = std::min(batch.games, kStrengthGames);
    return Findings{rules, *results, sample_strength(*rules, batch), batch.games};
  } catch (const Stopped& stopped) {
    print_diagnostics(rules->sources(), stopped.reasons);
    return std::nullopt;
  }
}

}  // namespace

Status report_command(const Options& options) {
  const std::optional<Findings> findings = investigate(options, options.request);
  if (!findings) return kFailed;
  std::optional<Findings> without_mods;
  if (!options.request.mods.empty()) {
    Request plain = options.request;
    plain.mods.clear();
    // An option can be about something that only a mod has.
    Library library = open_library(options);
    if (!compile(plain, library).program) plain = {.ruleset = plain.ruleset};
    without_mods = investigate(options, plain);
    if (!without_mods) return kFailed;
  }
  write_output(options, write_report(*findings, without_mods));
  return kDone;
}

}  // namespace muster
