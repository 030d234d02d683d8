#include "tools/results/results.h"

#include <algorithm>
#include <cmath>

namespace muster {
namespace {

bool is_number(const Outcome& outcome) {
  return outcome.value != ir::kNone && outcome.value < ir::kFirstWord;
}

template <class Term>
double expectation(const std::vector<Outcome>& outcomes, const Term& term) {
  double sum = 0;
  for (const Outcome& outcome : outcomes) {
    sum += is_number(outcome) ? outcome.probability * term(outcome.value) : 0;
  }
  return sum;
}

}  // namespace

double Distribution::chance_of(int32_t value) const {
  const auto found = std::ranges::find(outcomes, value, &Outcome::value);
  return found == outcomes.end() ? 0 : found->probability;
}

double Distribution::chance_up_to(int32_t value) const {
  if (!outcomes.empty() && outcomes.back().value != ir::kNone && outcomes.back().value <= value) {
    return 1;
  }
  return expectation(outcomes, [&](int32_t each) { return each <= value ? 1.0 : 0.0; });
}

int32_t Distribution::quantile(double share) const {
  // Without the allowance, rounding could push a share that is met exactly to the next value.
  constexpr double kRounding = 1e-12;
  double so_far = 0;
  for (const Outcome& outcome : outcomes) {
    so_far += outcome.probability;
    if (so_far >= share - kRounding) return outcome.value;
  }
  return outcomes.empty() ? ir::kNone : outcomes.back().value;
}

std::optional<double> Distribution::mean() const {
  const double share = expectation(outcomes, [](int32_t) { return 1.0; });
  if (share == 0) return std::nullopt;
  return expectation(outcomes, [](int32_t value) { return static_cast<double>(value); }) / share;
}

double Distribution::standard_deviation() const {
  const auto centre = mean();
  if (!centre) return 0;
  const double squares =
      expectation(outcomes, [&](int32_t value) { return (value - *centre) * (value - *centre); });
  return std::sqrt(squares / expectation(outcomes, [](int32_t) { return 1.0; }));
}

Results::Results(const ir::Program& prepared, const Simulation& simulation,
                 std::vector<Premise> rests_on)
    : program(&prepared),
      first(simulation.first),
      games(simulation.games),
      engine(simulation.engine),
      premises(std::move(rests_on)) {
  for (size_t number = 0; number < prepared.measures.size(); ++number) {
    const ir::Measure& measure = prepared.measures[number];
    const int32_t width = prepared.variables[measure.variable].width;
    for (int32_t slot = 0; slot < prepared.subject_count(measure) * width; ++slot) {
      Distribution distribution{
          &measure,
          slot / width,
          measure.timing == ir::Measure::Timing::EachTurn ? (slot % width) + 1 : 0,
          {}};
      for (const auto& [value, count] : simulation.measures[number][slot]) {
        distribution.outcomes.push_back(
            {value, static_cast<double>(count) / static_cast<double>(games), count});
      }
      std::ranges::stable_partition(
          distribution.outcomes, [](const Outcome& outcome) { return outcome.value != ir::kNone; });
      distributions.push_back(std::move(distribution));
    }
  }
}

std::optional<std::string> Results::subject_of(const Distribution& distribution) const {
  const int32_t kind = distribution.measure->kind;
  return kind == ir::kNoId ? std::nullopt
                           : std::optional(program->kinds[kind].entities[distribution.subject]);
}

std::optional<std::string> Results::side_of(const Distribution& distribution) const {
  const int32_t kind = distribution.measure->kind;
  const int32_t side =
      kind == ir::kNoId ? ir::kNone : program->kinds[kind].sides[distribution.subject];
  return side == ir::kNone ? std::nullopt
                           : std::optional(program->kinds[ir::kSideKind].entities[side]);
}

double Results::margin(double chance) const {
  const auto n = static_cast<double>(games);
  const double z = kStandardErrors;
  return z * std::sqrt((chance * (1 - chance) / n) + (z * z / (4 * n * n))) / (1 + (z * z / n));
}

}  // namespace muster
