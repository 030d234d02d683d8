#include "tests/outcomes/drawn_odds.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "native/accelerators.h"
#include "runtime/solver/odds.h"

namespace muster::testing {
namespace {

using outcomes::Plan;

/// A game whose values are partly drawn.
struct HalfDrawn {
  std::vector<int32_t> values;
  std::vector<outcomes::AliasTree::Place> places;

  auto operator<=>(const HalfDrawn&) const = default;
};

std::map<HalfDrawn, mpq_class> take_draw(const Plan& plan, const Plan::Draw& draw,
                                         const std::map<HalfDrawn, mpq_class>& before) {
  const Plan::Part& part = plan.parts[draw.part];
  std::map<HalfDrawn, mpq_class> after;
  for (const auto& [game, chance] : before) {
    uint32_t place = game.places[draw.part];
    if (draw.is_first) {
      for (const auto& [shared, rows] : part.within) place = (place * rows) + game.places[shared];
    }
    for (const auto& [exit, share] : part.tree->odds_at(place)) {
      HalfDrawn next = game;
      std::tie(next.values[draw.value], next.places[draw.part]) = exit;
      if (share != 0) after[next] += chance * share;
    }
  }
  return after;
}

}  // namespace

std::unique_ptr<OutcomeTables> tables_of(const ir::Program& program, size_t own) {
  return std::make_unique<OutcomeTables>(
      program, OutcomeTables::Measures{std::min(own, program.result_count()), 0},
      SolverOptions{}.most_states, [] {});
}

JointFractions odds_of_tables(const Plan& plan) {
  std::map<HalfDrawn, mpq_class> games{
      {{std::vector(plan.values, ir::kNone), std::vector(plan.parts.size(), 0U)}, 1}};
  for (const Plan::Draw& draw : plan.draws) games = take_draw(plan, draw, games);

  size_t columns = 0;
  for (const ir::Variable& variable : plan.measured) columns += variable.size();
  std::optional<outcomes::Replay> replay = plan.replay;
  JointFractions odds;
  for (const auto& [game, chance] : games) {
    GameResults results = game.values;
    if (replay) {
      std::vector<int32_t> drawn;
      drawn.reserve(plan.replay_inputs.size());
      for (const int32_t value : plan.replay_inputs) drawn.push_back(results[value]);
      const std::span<const int32_t> rest = replay->work_out(drawn);
      for (size_t at = 0; at < rest.size(); ++at) results[plan.replay_results[at]] = rest[at];
    }
    results.resize(columns);
    odds[results] += chance;
  }
  return odds;
}

std::vector<GameResults> draw_games(const OutcomeTables& tables, Batch batch) {
  std::vector<GameResults> games;
  const Simulation counted = tables.simulate(batch, native::accelerators());
  if (counted.fault) throw std::logic_error(counted.fault->message);
  batch.take_rows = [&](const GameRows& rows) {
    for (size_t game = 0; game < rows.games; ++game) {
      GameResults& results = games.emplace_back();
      for (size_t at = game; at < rows.values.size(); at += rows.stride)
        results.push_back(rows.values[at]);
    }
    return true;
  };
  if (tables.simulate(batch, native::accelerators()).measures != counted.measures)
    throw std::logic_error("the counts are not those of the rows");
  return games;
}

bool is_fair_sample(const std::vector<GameResults>& games, const JointFractions& odds) {
  std::map<GameResults, double> counts;
  for (const GameResults& game : games) {
    if (!odds.contains(game)) return false;
    ++counts[game];
  }
  // By Bernstein's bound, luck alone takes a count so far once in a billion times.
  constexpr double kExponent = 21.5;
  return std::ranges::all_of(odds, [&](const auto& each) {
    const double expected = each.second.get_d() * static_cast<double>(games.size());
    const double off = std::abs(counts[each.first] - expected);
    return off * off <= 2 * kExponent * (expected + (off / 3));
  });
}

}  // namespace muster::testing
