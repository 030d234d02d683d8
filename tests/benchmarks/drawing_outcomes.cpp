// Drawing Gettysburg's outcomes on one thread, against a program that does so by hand.
#include "tests/benchmarks/drawing_outcomes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runtime/outcomes/outcome_tables.h"
#include "runtime/solver/odds.h"
#include "tests/benchmarks/timing.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kDrawnGames = 200'000;
constexpr int kBattleTurns = 144;
/// An arrival is a turn, or 0 for never, and so fits a byte.
constexpr uint32_t kArrivals = 256;
/// By stage, the throws of 2d6 that bring a force nearer. One throw sets it back.
constexpr std::array kThrowsNearer{0, 15, 10, 3, 1};
/// The first stage of each force that has one.
constexpr auto kFirstStages = [] {
  constexpr std::array kForcesAt{0, 7, 12, 17, 14};
  std::array<int, 50> stages{};
  auto* next = stages.begin();
  for (int stage = 1; stage <= 4; ++stage) next = std::fill_n(next, kForcesAt.at(stage), stage);
  return stages;
}();

using ArrivalOdds = std::array<double, kArrivals>;
using ArrivalCounts = std::vector<std::array<uint64_t, kBattleTurns + 1>>;

ArrivalOdds arrival_odds(int first_stage) {
  ArrivalOdds odds{};
  std::array<double, 5> waiting{};
  waiting.at(first_stage) = 1;
  for (int turn = 2; turn <= kBattleTurns; ++turn) {
    const std::array before = std::exchange(waiting, {});
    for (int stage = 1; stage <= 4; ++stage) {
      const double one_throw = before[stage] / 36;
      (stage == 1 ? odds[turn] : waiting[stage - 1]) += one_throw * kThrowsNearer[stage];
      waiting[stage] += one_throw * (35 - kThrowsNearer[stage]);
      waiting[std::min(stage + 1, 4)] += one_throw;
    }
  }
  for (const double chance : waiting) odds[0] += chance;
  return odds;
}

/// A word's low byte picks the entry, and the rest of it chooses between that and its alias.
struct RoundedEntry {
  uint32_t own_below;
  uint32_t alias;
};
using RoundedTable = std::array<RoundedEntry, kArrivals>;

RoundedTable rounded_table(ArrivalOdds odds) {
  constexpr double kFull = 1.0 / kArrivals;
  RoundedTable table{};
  std::vector<uint32_t> lacking;
  std::vector<uint32_t> spare;
  for (uint32_t arrival = 0; arrival < kArrivals; ++arrival) {
    table[arrival].alias = arrival;
    (odds[arrival] < kFull ? lacking : spare).push_back(arrival);
  }
  for (size_t next = 0; next < lacking.size() && !spare.empty(); ++next) {
    const uint32_t arrival = lacking[next];
    table[arrival] = {static_cast<uint32_t>(std::ldexp(odds[arrival], 32)), spare.back()};
    odds[spare.back()] -= kFull - odds[arrival];
    if (odds[spare.back()] >= kFull) continue;
    lacking.push_back(spare.back());
    spare.pop_back();
  }
  return table;
}

/// Like the other yardsticks, it has one stream for all games and a slight bias.
ArrivalCounts outcomes_by_hand(const std::array<RoundedTable, 5>& tables, int64_t games) {
  ArrivalCounts counts(kFirstStages.size());
  RandomStream stream{{1863, 7, 1, 0x9E3779B9}};
  for (int64_t game = 0; game < games; ++game) {
    for (size_t force = 0; force < kFirstStages.size(); ++force) {
      const uint32_t word = stream.next_word();
      const uint32_t own = word % kArrivals;
      const auto [own_below, alias] = tables[kFirstStages[force]][own];
      // A mask in place of a branch, which the processor could not predict.
      const uint32_t keeps_own = 0U - static_cast<uint32_t>(word / kArrivals < own_below);
      ++counts[force][alias ^ ((alias ^ own) & keeps_own)];
    }
  }
  return counts;
}

/// The two have the forces in other orders, so this compares the arrivals of all on each turn.
bool have_same_arrivals(const Simulation& simulation, const ArrivalCounts& by_hand) {
  constexpr double kMostStandardErrors = 6;
  std::array<double, kBattleTurns + 1> ours{};
  for (const Counts& force : simulation.measures.front()) {
    // One with a set time always comes on the same turn.
    if (force.size() == 1) continue;
    for (const auto& [turn, games] : force)
      ours.at(std::max(turn, 0)) += static_cast<double>(games);
  }
  for (size_t turn = 0; turn < ours.size(); ++turn) {
    double theirs = 0;
    for (const auto& force : by_hand) theirs += static_cast<double>(force[turn]);
    if (std::abs(ours[turn] - theirs) > kMostStandardErrors * std::sqrt(ours[turn] + theirs))
      return false;
  }
  return true;
}

}  // namespace

bool time_drawing_outcomes() {
  const ir::Program program = compile_text(kGettysburg);
  const auto make_tables = [&] {
    return std::make_unique<OutcomeTables>(program, OutcomeTables::Measures{.own = 1},
                                           SolverOptions{}.most_states, [] {});
  };
  const std::unique_ptr<OutcomeTables> tables = make_tables();
  const auto draw = [&] { return tables->simulate({.games = kDrawnGames}, {}); };
  std::array<RoundedTable, 5> rounded{};
  for (int stage = 1; stage <= 4; ++stage) rounded[stage] = rounded_table(arrival_odds(stage));
  const auto draw_by_hand = [&] { return outcomes_by_hand(rounded, kDrawnGames); };

  std::map<std::string, double> times =
      race({{"tables", [&] { return make_tables() ? 1.0 : 0.0; }},
            {"drawn", [&] { return static_cast<double>(draw().games); }},
            {"by hand", [&] { return static_cast<double>(draw_by_hand().back().front()); }}});
  fmt::print("Gettysburg, drawn as outcomes\n");
  fmt::print("  {:<14} {:>8.0f} ns a game\n", "by hand", times["by hand"] / kDrawnGames);
  fmt::print("  {:<14} {:>8.0f} ns a game, {:.3g} times by hand\n", "Muster",
             times["drawn"] / kDrawnGames, times["by hand"] / times["drawn"]);
  fmt::print("  {:<14} {:>8.1f} ms, once\n", "its tables", times["tables"] / 1e6);
  const bool agrees = have_same_arrivals(draw(), draw_by_hand());
  if (!agrees) fmt::print("The yardstick DOES NOT GIVE THE SAME ODDS\n");
  return agrees;
}

}  // namespace muster::benchmarks
