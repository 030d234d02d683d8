#include "services/analysis/sweep.h"

#include "services/analysis/variations_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

/// Adds one run to the sweep, unless it is stopped before it has anything.
void analyse(const CompiledRules& rules, Batch batch, const Progress& progress, Sweep& sweep) {
  batch.progress = progress;
  std::optional<Results> results = simulate_rules(rules, batch);
  sweep.was_stopped = !results || results->interrupted;
  // A run that was stopped before any game met the condition has nothing to show.
  const bool is_blank = results && results->interrupted && results->counted == 0;
  if (results && (!is_blank || sweep.runs.empty())) sweep.runs.push_back(std::move(*results));
}

void analyse(const CompiledRules& rules, SolverOptions solver, const Progress& progress,
             Sweep& sweep) try {
  solver.progress = progress;
  Solution solution = solve_rules(rules, solver);
  sweep.runs.push_back(std::move(solution.results));
  if (!solution.obstacles.empty())
    sweep.obstacles.push_back({rules.request(), {rules.shared_sources(), solution.obstacles}});
} catch (const Cancelled&) {
  sweep.was_stopped = true;
}

void analyse(const CompiledRules& rules, const SolveOrSample& how, const Progress& progress,
             Sweep& sweep) try {
  sweep.runs.push_back(answer_rules(rules, how, progress).results);
} catch (const Cancelled&) {
  sweep.was_stopped = true;
}

}  // namespace

std::string Sweep::write(OutputFormat format) const {
  std::string written = write_results(runs, format, not_run);
  if (troubles.left_out.empty() || format == OutputFormat::AsCsv) return written;
  if (format == OutputFormat::AsText) return written + "\n" + troubles.as_text();
  Json document = Json::parse(written);
  document["left_out"] = left_out_as_json(troubles.left_out);
  return json_text(document);
}

Sweep sweep_rules(const SharedRules& rules, const std::vector<std::string>& ranges,
                  const Method& method, const Progress& progress) {
  const std::vector<Variation> variations = read_variations(*rules, ranges, "--sweep");
  std::vector<SweptValues> runs = combinations_of(variations);
  Sweep sweep{.troubles = RunTroubles(*rules, variations)};
  for (size_t number = 0; number < runs.size() && !sweep.was_stopped; ++number) {
    const Progress of_run = [&](uint64_t done, uint64_t total) {
      return !progress || progress((number * total) + done, runs.size() * total);
    };
    const size_t earlier = sweep.runs.size();
    sweep.troubles.attempt(runs[number], [&] {
      const SharedRules varied =
          ranges.empty() ? rules
                         : rules->with(request_with(rules->request(), variations, runs[number]));
      varied->demand_sound();
      sweep.troubles.note_warnings(*varied);
      std::visit([&](const auto& how) { analyse(*varied, how, of_run, sweep); }, method);
    });
    if (sweep.runs.size() > earlier) sweep.runs.back().swept = runs[number];
    // A short run is over before its first report.
    const auto* batch = std::get_if<Batch>(&method);
    const uint64_t whole = batch == nullptr ? 1 : batch->games;
    if (!sweep.was_stopped && number + 1 < runs.size()) sweep.was_stopped = !of_run(whole, whole);
  }
  if (sweep.runs.empty() && !sweep.was_stopped) sweep.troubles.rethrow_first();
  for (size_t number = sweep.runs.size() + sweep.troubles.left_out.size();
       number < runs.size() && !ranges.empty(); ++number)
    sweep.not_run.push_back(std::move(runs[number]));
  return sweep;
}

}  // namespace muster
