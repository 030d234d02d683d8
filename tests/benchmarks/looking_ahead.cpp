// Simulating from a game's position, against simulating the same rules from their start.
#include <fmt/format.h>
#include <muster.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <memory>
#include <vector>

#include "tests/benchmarks/timing.h"

namespace muster::benchmarks {
namespace {

constexpr int32_t kLookAheadRounds = 9;

struct Prospect {
  const char* title;
  const char* ruleset;
  /// Enough for some milliseconds on the JIT.
  uint64_t games;
  /// Both contestants assume it.
  const char* event = nullptr;
  /// The path and the value of a ruling, if one is to be tried.
  std::array<const char*, 2> ruling{};
};

using HostedGame = std::unique_ptr<muster_game, decltype(&muster_game_free)>;

void demand_ok(muster_status status) {
  if (status != MUSTER_OK) throw std::runtime_error(fmt::format("a call gave status {}", status));
}

/// With the set-up begun, so that it waits at its first question if it has one.
HostedGame begun(const muster_ruleset* ruleset) {
  const muster_game_options dice{.size = sizeof dice, .seed = 1, .players_roll = 1};
  muster_game* game = nullptr;
  demand_ok(muster_game_start(ruleset, &dice, &game, nullptr));
  demand_ok(muster_game_advance(game, MUSTER_ONE_STEP, nullptr));
  return {game, muster_game_free};
}

/// At the start of turn 1, where as much is left to play as can be.
HostedGame set_up(const muster_ruleset* ruleset) {
  HostedGame game = begun(ruleset);
  while (muster_game_question(game.get()) != nullptr)
    demand_ok(muster_game_answer(game.get(), nullptr, nullptr));
  return game;
}

/// Waiting in the first step that asks twice, with one answer given.
HostedGame in_mid_step(const muster_ruleset* ruleset) {
  HostedGame game = set_up(ruleset);
  while (muster_game_question(game.get()) == nullptr) {
    if (muster_game_position(game.get())->state == MUSTER_OVER) return {nullptr, muster_game_free};
    demand_ok(muster_game_advance(game.get(), MUSTER_ONE_STEP, nullptr));
    if (muster_game_question(game.get()) != nullptr)
      demand_ok(muster_game_answer(game.get(), nullptr, nullptr));
  }
  return game;
}

/// From the start of the rules if there is no game.
double processor_seconds(const muster_ruleset* ruleset, muster_game* game, uint64_t games) {
  const muster_simulate_options options{
      .size = sizeof options, .games = games, .seed = 1, .threads = 1, .engine = MUSTER_JIT};
  const std::clock_t before = std::clock();
  muster_results* results = nullptr;
  demand_ok(game == nullptr ? muster_simulate(ruleset, &options, &results, nullptr)
                            : muster_game_simulate(game, nullptr, &options, &results, nullptr));
  muster_results_free(results);
  return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
}

double median_of(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

void print_rate(const char* position, const muster_ruleset* ruleset, const HostedGame& game,
                uint64_t games) {
  if (!game) return;
  const double first = processor_seconds(ruleset, game.get(), 1);
  std::vector<double> ratios;
  std::vector<double> calls;
  for (int32_t round = 0; round < kLookAheadRounds; ++round) {
    const double whole = processor_seconds(ruleset, nullptr, games);
    ratios.push_back(whole / processor_seconds(ruleset, game.get(), games));
    calls.push_back(processor_seconds(ruleset, game.get(), 1));
  }
  fmt::print("  {:<16}{:.2f} of the rate; one game takes {:.0f} µs, and {:.1f} ms the first time\n",
             position, median_of(ratios), median_of(calls) * 1e6, first * 1e3);
}

void time_prospect(const Prospect& prospect) {
  const std::array<const char*, 2> events{prospect.event, nullptr};
  const std::array<const char*, 2> folders{MUSTER_ROOT, nullptr};
  const muster_compile_options source{.size = sizeof source,
                                      .ruleset = prospect.ruleset,
                                      .search_path = folders.data(),
                                      .events = events.data()};
  muster_ruleset* ruleset = nullptr;
  demand_ok(muster_compile(&source, &ruleset, nullptr));
  const double first = processor_seconds(ruleset, nullptr, 1);
  const double whole = processor_seconds(ruleset, nullptr, prospect.games);
  fmt::print(
      "{}: simulate takes {:.0f} ns a game; one game takes {:.0f} µs, and {:.1f} ms the first "
      "time\n",
      prospect.title, whole * 1e9 / static_cast<double>(prospect.games),
      processor_seconds(ruleset, nullptr, 1) * 1e6, first * 1e3);
  print_rate("turn 1", ruleset, set_up(ruleset), prospect.games);
  print_rate("in mid-step", ruleset, in_mid_step(ruleset), prospect.games);
  if (const auto [path, value] = prospect.ruling; path != nullptr) {
    const HostedGame game = set_up(ruleset);
    demand_ok(muster_game_overrule(game.get(), path, value, nullptr));
    print_rate("after a ruling", ruleset, game, prospect.games);
  }
  if (const HostedGame game = begun(ruleset); muster_game_question(game.get()) != nullptr)
    print_rate("in the set-up", ruleset, game, prospect.games);
  muster_ruleset_free(ruleset);
}

}  // namespace

void time_looking_ahead() {
  constexpr const char* kShot = "fired on: chance=1/10, side=Union, range=3";
  for (const Prospect& prospect : {
           Prospect{"Gettysburg", "cwb/gettysburg", 4'096},
           Prospect{"Seven Pines", "cwb/seven_pines", 16'384, kShot},
           Prospect{"Epic",
                    "examples/epic_reserves",
                    131'072,
                    nullptr,
                    {"Armoured company.status", "absent"}},
           Prospect{"A flank march",
                    "examples/flank_march",
                    65'536,
                    nullptr,
                    {"Contingent.lost", "yes"}},
           Prospect{"Arnhem",
                    "examples/arnhem_reserves",
                    131'072,
                    nullptr,
                    {"Armoured cars.status", "destroyed"}},
           Prospect{"Carrhae", "examples/carrhae", 16'384, nullptr, {"Legion.bases_lost", "1"}},
       }) {
    time_prospect(prospect);
  }
}

}  // namespace muster::benchmarks
