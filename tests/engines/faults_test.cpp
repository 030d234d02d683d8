#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "runtime/interpreter/game.h"
#include "runtime/passes/prepare.h"
#include "runtime/solver/odds.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

struct Case {
  std::string name;
  /// Each faults in a few games only, so that the first to fault is not the first played.
  std::string rules;
  std::string at;
  std::string message;
};

const std::vector<Case>& cases() {
  static const std::vector<Case> all{
      {"overflow",
       "track pile: number = 999999000\nrule r { pile = pile * (if d100 is 1 and d6 is 1 then 3 "
       "else 1) }",
       "pile * (if d100 is 1 and d6 is 1 then 3 else 1", "overflows"},
      {"empty_deck",
       "deck small { ace: 9 }\nrule r { if d6 is 6 { draw 3 from small into small.discards } }",
       "draw 3 from small into small.discards", "no card left to draw from small"},
      {"field_range",
       "kind Unit { hits: 0 to 2 = 0 }\nUnit A {}\nUnit B {}\nrule r { for unit in Unit { if d20 "
       "is 1 { unit.hits += 1 } } }",
       "unit.hits += 1", "'hits' has to be a number from 0 to 2, not 3"},
      {"off_the_table",
       "table t, rolling 3d6\n| roll | x |\n| 3-18 | 1 |\nrule r { let x = roll on t modified by 1 "
       "}",
       "roll on t modified by 1", "A roll of 19 is off the table t"},
      {"missing_row",
       "table t by n\n| n | x |\n| 1-9 | 1 |\n| 10-199 | 2 |\nrule r { let x = t(d200) }",
       "t(d200)", "has nothing for n 200"},
      {"division_by_zero", "rule r { let x = 10 / (d200 - 1) rounded up }", "d200 - 1",
       "divides by 0"},
      {"none",
       "kind Unit { size: number = 1 }\nUnit A {}\nrule r { let x = (first Unit where d200 is over "
       "1).size }",
       "first Unit where d200 is over 1", "is none here"},
      {"no_room", "kind Unit\nroom for 2 more Unit\nrule r { if d20 is 1 { new Unit {} } }",
       "new Unit {}", "no room for another Unit"},
      {"full_queue", "rule r { if d20 is 1 { after 9 turns, at most 2 pending { nothing } } }",
       "after 9 turns, at most 2 pending { nothing }", "More than 2 of these"},
      {"requirement", "rule r { let n = d200\nrequire n is over 1, else \"Too low.\" }",
       "require n is over 1, else \"Too low.\"", "not met"},
      {"late_in_a_low_game",
       "track n: 0 to 1 = 0\nrule r { if d1000 <= turn * turn { n = d2 + 1 } }", "d2 + 1",
       "'n' has to be"},
  };
  return all;
}

class Faults : public ::testing::TestWithParam<Case> {};

TEST_P(Faults, NameTheSameGameAndPlaceInEveryEngine) {
  Rules rules = Rules::from_text("play 5 turns\n" + GetParam().rules);
  const ir::Program watched = ir::prepare_for_watching(rules.program());
  const Bytecode bytecode(watched);
  Simulator simulator(rules.program(), native::accelerators());
  const auto reached = solve(rules.program(), {}).fault;
  ASSERT_TRUE(reached);
  EXPECT_THAT(std::string(rules.sources().text(reached->span)),
              ::testing::StartsWith(GetParam().at));
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    Game game(bytecode, {seed, 1});
    for (uint64_t number = 2; game.play() == Game::Status::Over && number < 100'000; ++number) {
      game.restart({seed, number});
    }
    ASSERT_EQ(game.status(), Game::Status::Faulted);
    EXPECT_THAT(game.fault().message, ::testing::HasSubstr(GetParam().message));
    EXPECT_THAT(std::string(rules.sources().text(game.fault().span)),
                ::testing::StartsWith(GetParam().at));
    for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
      for (const int32_t threads : {1, 3}) {
        EXPECT_EQ(simulator.simulate({{seed, 1}, 100'000, engine, threads}).fault, game.fault());
      }
    }
    EXPECT_FALSE(simulator.simulate({{seed, 1}, game.fault().game - 1, Engine::Jit, 2}).fault);
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Faults, ::testing::ValuesIn(cases()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace muster::testing
