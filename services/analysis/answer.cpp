#include "services/analysis/answer.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {

Progress part_of(const Progress& whole, uint64_t part, uint64_t parts) {
  constexpr uint64_t kWhole = 1'000'000;
  if (!whole) return {};
  return [whole, part, parts](uint64_t done, uint64_t total) {
    const double share =
        static_cast<double>(done) / static_cast<double>(std::max<uint64_t>(total, 1));
    return whole(((part * kWhole) + static_cast<uint64_t>(share * kWhole)) / parts, kWhole);
  };
}

Results sample_rules(const CompiledRules& rules, const Batch& batch, const Progress& progress) {
  Results sample = simulate_to_the_end(rules, batch, progress);
  if (sample.counted > 0) return sample;
  throw Stopped(rules.shared_sources(),
                {Mistake(Code::BadOption, rules.compilation().given,
                         "No game met this condition, of the {} that were sampled. It is "
                         "impossible, or needs more games.",
                         with_commas(sample.games))
                     .diagnostic});
}

Answer answer_rules(const CompiledRules& rules, const SolveOrSample& how,
                    const Progress& progress) {
  SolverOptions solver = how.solver;
  solver.progress = part_of(progress, 0, 2);
  Solution solution = solve_rules(rules, solver);
  Answer answer{std::move(solution.results), std::nullopt, std::move(solution.obstacles)};
  answer.results.is_completed = true;
  if (answer.results.unsolved.empty()) return answer;
  answer.sample = sample_rules(rules, how.batch, part_of(progress, 1, 2));
  answer.results.complete_from(*answer.sample);
  return answer;
}

}  // namespace muster
