// A game that a host steps through the C interface.
#include <fmt/format.h>
#include <muster.h>

#include "tests/benchmarks/timing.h"

namespace muster::benchmarks {

void time_hosting() {
  const muster_compile_options source{.size = sizeof source, .ruleset = "cwb/gettysburg"};
  muster_ruleset* ruleset = nullptr;
  if (muster_compile(&source, &ruleset, nullptr) != MUSTER_OK)
    throw std::runtime_error("no Gettysburg");
  muster_game_options dice{.size = sizeof dice};
  int32_t turns = 0;
  const auto play = [&](int32_t most_turns) {
    muster_game* game = nullptr;
    ++dice.skip;
    muster_game_start(ruleset, &dice, &game, nullptr);
    for (int32_t turn = 0;
         turn <= most_turns && muster_game_advance(game, MUSTER_NEXT_TURN, nullptr) == MUSTER_OK;
         ++turn) {
      turns = std::max(turns, turn - 1);
    }
    muster_game_free(game);
    return 0.0;
  };
  constexpr int32_t kBusyTurns = 10;
  const auto times = race({{"whole", [&] { return play(INT32_MAX - 1); }},
                           {"start", [&] { return play(kBusyTurns); }}});
  fmt::print(
      "a host-driven turn of Gettysburg: {:.2f} µs over its {} turns, {:.2f} µs over the first "
      "{}\n",
      times.at("whole") / turns / 1000, turns, times.at("start") / kBusyTurns / 1000, kBusyTurns);
  muster_ruleset_free(ruleset);
}

}  // namespace muster::benchmarks
