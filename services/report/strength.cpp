#include "services/report/strength.h"

#include <algorithm>

#include "services/analysis/analysis.h"
#include "services/results/game_columns.h"

namespace muster {
namespace {

/// The entities of one side, in one measure.
struct Force {
  std::vector<size_t> columns;
  /// For the k-th entity to meet the measure, how many games had that on each turn, with never
  /// last.
  std::vector<std::vector<uint64_t>> games_by_turn;

  void count(const GameRows& rows, size_t game, int32_t turns) {
    std::vector<int32_t> order;
    order.reserve(columns.size());
    for (const size_t column : columns) {
      order.push_back(rows.column(column)[game] == ir::kNone ? turns + 1
                                                             : rows.column(column)[game]);
    }
    std::ranges::sort(order);
    games_by_turn.resize(order.size(), std::vector<uint64_t>(turns + 1));
    for (size_t rank = 0; rank < order.size(); ++rank) ++games_by_turn[rank][order[rank] - 1];
  }

  Series series(std::string label, int32_t turns, uint64_t games) const {
    Series made{std::move(label), std::vector<double>(turns), std::vector<double>(turns),
                std::vector<double>(turns)};
    for (const std::vector<uint64_t>& counts : games_by_turn) {
      double share = 0;
      for (int32_t turn = 0; turn < turns; ++turn) {
        share += static_cast<double>(counts[turn]) / static_cast<double>(games);
        made.values[turn] += share;
        made.lows[turn] += share > 0.9 ? 1 : 0;
        made.highs[turn] += share > 0.1 ? 1 : 0;
      }
    }
    return made;
  }
};

}  // namespace

std::map<int32_t, std::vector<Series>> sample_strength(const CompiledRules& rules, Batch batch,
                                                       const Progress& progress) {
  const ir::Program& program = rules.program();
  const std::vector<GameColumn> columns = game_columns(program);
  std::map<std::pair<int32_t, int32_t>, Force> forces;
  for (size_t at = 0; at < columns.size(); ++at) {
    const ir::Measure& measure = program.measures[columns[at].measure];
    if (measure.timing != ir::Measure::Timing::FirstTurnWhen || measure.kind <= ir::kSideKind)
      continue;
    forces[{columns[at].measure, program.kinds[measure.kind].sides[columns[at].slot]}]
        .columns.push_back(at);
  }
  std::map<int32_t, std::vector<Series>> strength;
  if (forces.empty()) return strength;
  uint64_t games = 0;
  batch.take_rows = [&](const GameRows& rows) {
    for (const size_t game : games_that_count(program, rows)) {
      ++games;
      for (auto& [key, force] : forces) force.count(rows, game, program.turns);
    }
    return true;
  };
  simulate_to_the_end(rules, batch, progress);
  for (const auto& [key, force] : forces) {
    const auto [measure, side] = key;
    const std::string owner =
        side == ir::kNone ? "No side" : program.kinds[ir::kSideKind].entities[side];
    strength[measure].push_back(
        force.series(fmt::format("{}, of {}", owner, force.columns.size()), program.turns, games));
  }
  return strength;
}

}  // namespace muster
