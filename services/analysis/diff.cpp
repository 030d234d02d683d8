#include "services/analysis/diff.h"

#include "services/results/difference.h"

namespace muster {

std::string Diff::write(OutputFormat format) const {
  const Comparison comparison(before.results, after.results);
  if (format == OutputFormat::AsJson) return comparison.as_json();
  return format == OutputFormat::AsCsv ? comparison.as_csv() : comparison.as_text();
}

Request baseline_for(const Request& changed, const std::string& ruleset) {
  return {.ruleset = ruleset,
          .rosters = changed.rosters,
          .events = changed.events,
          .facts = changed.facts,
          .given = changed.given,
          .asks = changed.asks};
}

bool changes_its_ruleset(const Request& request) {
  return !request.mods.empty() || !request.settings.empty() || !request.choices.empty();
}

Diff diff_rules(const CompiledRules& before, const CompiledRules& after,
                const SolverOptions& options) {
  const auto solve_half = [&](const CompiledRules& rules, uint64_t halves_done) {
    SolverOptions own = options;
    if (options.progress) {
      own.progress = [&](uint64_t done, uint64_t total) {
        return options.progress((halves_done * total) + done, 2 * total);
      };
    }
    return solve_rules(rules, own);
  };
  return {solve_half(before, 0), solve_half(after, 1)};
}

}  // namespace muster
