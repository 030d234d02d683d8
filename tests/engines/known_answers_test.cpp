// Simulation and the solver against answers that were worked out without Muster.
#include <gtest/gtest.h>

#include <cmath>

#include "native/accelerators.h"
#include "runtime/solver/odds.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint64_t kGames = 400'000;
constexpr int32_t kNever = ir::kNone;

struct Answer {
  std::string name;
  Request request;
  std::string measure;
  std::string subject;
  std::map<int32_t, double> chances;
};

Request mechanism(const std::string& name, std::vector<std::string> settings = {}) {
  return {.ruleset = "examples/mechanisms/" + name, .settings = std::move(settings)};
}

std::vector<Answer> answers() {
  const double hit = 1.0 / 216;
  return {
      {"stage_1",
       {"cwb/gettysburg"},
       "arrival",
       "Barlow",
       {{1, 0}, {2, 5.0 / 12}, {3, 25.0 / 108}, {4, 1025.0 / 7776}}},
      {"set_time", {"cwb/gettysburg"}, "arrival", "Heth", {{2, 1}}},
      {"never_fired_on", {"cwb/seven_pines"}, "arrival", "Sumner", {{kNever, 1}}},
      {"fired_on",
       {.ruleset = "cwb/seven_pines",
        .events = {"fired on: turn=2, side=Union, range=4",
                   "fired on: turn=5, side=Union, range=3"}},
       "arrival",
       "Sumner",
       {{5, 0}, {6, 5.0 / 12}}},
      {"forced_arrival",
       {"examples/epic_reserves"},
       "arrival",
       "Outriders",
       {{2, 5.0 / 6}, {3, 1.0 / 6}}},
      {"first_red_card",
       {"examples/flank_march"},
       "revealed",
       "",
       {{1, 227.0 / 700}, {2, 107371.0 / 490000}}},
      {"axis_reserves",
       {"examples/arnhem_reserves"},
       "last_arrival",
       "Axis",
       {{3, 13.0 / 729}, {4, 14860.0 / 59049}}},
      {"allied_reserves",
       {"examples/arnhem_reserves"},
       "last_arrival",
       "Allied",
       {{5, 1.0 / 9}, {6, 3016.0 / 6561}}},
      {"rushing",
       {.ruleset = "examples/arnhem_reserves",
        .settings = {"rushing=yes", "three_dice_guarantee=no"}},
       "last_arrival",
       "Axis",
       {{3, 1.0 / 27}, {4, 286.0 / 729}}},
      {"benefits",
       {"examples/pre_battle"},
       "benefits",
       "Winner",
       {{0, 125.0 / 512}, {3, 27.0 / 512}}},
      {"traffic_jam",
       {.ruleset = "examples/pre_battle", .settings = {"winner_neglects=maneuver"}},
       "jam_cleared",
       "Winner",
       {{4, 1.0 / 24}, {5, 5.0 / 96}}},
      {"deadline",
       mechanism("deadline"),
       "arrival",
       "",
       {{2, 2.0 / 3}, {3, 2.0 / 9}, {4, 1.0 / 9}}},
      {"re_roll", mechanism("re_roll"), "arrival", "", {{2, 8.0 / 9}}},
      {"undone_arrival",
       mechanism("undone_arrival"),
       "fate",
       "Squad",
       {{3, (1 - std::pow(1.0 / 6, 6)) / 15}}},
      {"game_length",
       mechanism("game_length"),
       "length",
       "",
       {{5, 1.0 / 3}, {6, 1.0 / 3}, {7, 1.0 / 3}}},
      {"long_window",
       mechanism("long_window"),
       "entry",
       "",
       {{1, 5.0 / 18}, {kNever, std::pow(13.0 / 18, 30)}}},
      {"easing_window",
       mechanism("long_window", {"easing=yes"}),
       "entry",
       "",
       {{1, 1.0 / 36}, {2, 35.0 / 432}, {kNever, 0}}},
      {"bag", mechanism("bag"), "first_to_act", "", {{0, 3.0 / 4}}},
      {"pool",
       mechanism("pool"),
       "next",
       "",
       {{0, 3125.0 / 3888}, {1, 625.0 / 3888}, {2, 125.0 / 3888}, {3, 13.0 / 3888}}},
      {"one_throw", mechanism("one_throw"), "clearer_and_wet", "", {{1, 1.0 / 18}}},
      {"table_calls_itself",
       mechanism("table_calls_itself"),
       "storms",
       "",
       {{3, std::pow(6.0 / 33, 3) / 36}}},
      {"queue", mechanism("queue"), "entry", "Van", {{1, 0}, {2, 1.0 / 3}, {3, 2.0 / 9}}},
      {"who_decides",
       mechanism("who_decides"),
       "edge",
       "",
       {{kNever, 1.0 / 6}, {1, 3.0 / 8}, {0, 1.0 / 24}}},
      {"delayed_trigger",
       mechanism("delayed_trigger"),
       "relief",
       "",
       {{3, 0}, {4, 0.1}, {20, std::pow(0.9, 16)}}},
      {"leader_hit",
       {.ruleset = "cwb/champion_hill", .mods = {"examples/mods/random_events"}},
       "leaders_hit",
       "Union",
       {{1, 25 * hit * std::pow(1 - hit, 24)}}},
  };
}

class KnownAnswer : public ::testing::TestWithParam<Answer> {};

TEST_P(KnownAnswer, IsWithinFiveStandardErrors) {
  const Rules rules(GetParam().request);
  const Simulation simulation =
      Simulator(rules.program(), native::accelerators()).simulate({{}, kGames, Engine::Jit});
  Counts counts = counts_of(rules.program(), simulation, GetParam().measure, GetParam().subject);
  for (const auto& [value, chance] : GetParam().chances) {
    EXPECT_NEAR(static_cast<double>(counts[value]), kGames * chance,
                5 * std::sqrt(kGames * chance * (1 - chance)))
        << "value " << value;
  }
}

TEST_P(KnownAnswer, ComesOutOfTheSolver) {
  const Rules rules(GetParam().request);
  const auto [measure, subject] =
      find_result(rules.program(), GetParam().measure, GetParam().subject);
  Chances chances =
      solve(rules.program(), {.only = std::pair(measure, subject)}).of(measure, subject).at(0);
  for (const auto& [value, chance] : GetParam().chances) {
    EXPECT_NEAR(chances[value].value, chance, chance * 1e-12) << "value " << value;
  }
}

INSTANTIATE_TEST_SUITE_P(For, KnownAnswer, ::testing::ValuesIn(answers()),
                         [](const auto& each) { return each.param.name; });

TEST(KnownMean, OfTheCountdownComesOut) {
  const Rules rules(mechanism("countdown"));
  const Simulation simulation =
      Simulator(rules.program(), native::accelerators()).simulate({{}, kGames, Engine::Jit});
  double turns = 0;
  for (const auto& [value, count] : counts_of(rules.program(), simulation, "length")) {
    turns += value * static_cast<double>(count);
  }
  EXPECT_NEAR(turns / kGames, 6.4758, 0.01);
}

}  // namespace
}  // namespace muster::testing
