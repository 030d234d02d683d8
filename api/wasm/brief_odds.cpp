// Like units have like odds. Writing each just once makes an army's results quick to pass and draw.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "api/c/document.h"
#include "api/c/options.h"
#include "api/c/results.h"
#include "api/wasm/muster_wasm.h"
#include "services/analysis/analysis.h"
#include "services/results/write.h"

using namespace muster;
using namespace muster::api;

namespace {

/// Empties each distribution that repeats an earlier one of its measure, and gives for each the
/// place of the one that has its outcomes.
std::vector<size_t> drop_repeats(std::vector<Distribution>& distributions) {
  using Shape = std::pair<const ir::Measure*, std::vector<std::pair<int32_t, double>>>;
  std::map<Shape, size_t> firsts;
  std::vector<size_t> places;
  for (Distribution& each : distributions) {
    Shape shape{each.measure, {}};
    for (const Outcome& outcome : each.outcomes)
      shape.second.emplace_back(outcome.value, outcome.probability);
    const auto [first, is_new] = firsts.try_emplace(std::move(shape), places.size());
    if (!is_new) each.outcomes = {};
    places.push_back(first->second);
  }
  return places;
}

}  // namespace

muster_status muster_brief_odds(const muster_ruleset* ruleset, const muster_odds_options* options,
                                muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const CompiledRules& rules = *present(ruleset, "ruleset").rules;
    const SolverOptions solver = solver_options_of(options);
    Solution solution = solve_rules(rules, solver);
    made.diagnostics.append(rules.sources(), as_warnings(solution.obstacles));
    // Two fractions can differ by less than their chances show.
    const std::vector<size_t> places =
        solver.fractions ? std::vector<size_t>() : drop_repeats(solution.results.distributions);
    made.formats = {OutputFormat::AsJson};
    made.write = [json = fmt::format(R"({{"same_as": [{}], {})", fmt::join(places, ","),
                                     results_as_json(solution.results).substr(1))](OutputFormat) {
      return json;
    };
  });
}
