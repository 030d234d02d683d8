// Entities as bits, which the JIT uses where it is quicker.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "native/accelerators.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/planes/plan.h"
#include "tests/support/engines.h"
#include "tests/support/environment.h"
#include "tests/support/hostile.h"
#include "tests/support/random_rosters.h"
#include "tests/support/random_rules.h"
#include "tests/support/rules.h"
#include "tests/support/vector_widths.h"

namespace muster::testing {
namespace {

constexpr uint32_t kRosterShares = 4;

/// The blocks that the JIT does on planes.
std::vector<planes::SlicedLoop> sliced_loops(const ir::Program& compiled, planes::Use use) {
  const Simulator simulator(compiled);
  const std::vector<const ir::Function*> functions = ir::batch_functions(simulator.program());
  const planes::Plan plan(simulator.program(), functions, use);
  std::vector<planes::SlicedLoop> loops;
  for (const ir::Function* function : functions) {
    for (int32_t at = 0; at < function->size(); ++at) {
      if (auto loop = plan.slice(*function, at)) loops.push_back(std::move(*loop));
    }
  }
  return loops;
}

void expect_same_games_on_planes(const std::string& text, int32_t width) {
  const ir::Program program = Rules::from_text(text).program();
  const Played expected = watch_games(program);
  Simulator simulator(
      program, native::accelerators({.widest_vector = width, .planes = planes::Use::Always}));
  EXPECT_TRUE(play_batch(simulator, Engine::Jit) == expected) << width << " lanes";
  EXPECT_TRUE(play_batch(simulator, Engine::Interpreter) == expected);
}

class RandomRosters : public ::testing::TestWithParam<uint32_t> {};

TEST_P(RandomRosters, ArePlayedAlikeByEachEngine) {
  const uint32_t first = from_environment("MUSTER_RANDOM_FIRST", 0);
  const uint32_t end = first + from_environment("MUSTER_RANDOM_ROSTERS", 120);
  const std::vector<int32_t> widths = widths_of_processor();
  for (uint32_t seed = first + GetParam(); seed < end; seed += kRosterShares) {
    const std::string text = random_rosters(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    EXPECT_NO_THROW(expect_same_games_on_planes(text, widths.at(seed % widths.size())));
  }
}

TEST_P(RandomRosters, AndTangledRulesAreTheSameOnPlanesThatDoNotPay) {
  const uint32_t first = from_environment("MUSTER_RANDOM_FIRST", 0);
  const uint32_t end = first + (from_environment("MUSTER_RANDOM_ROSTERS", 120) / 2);
  const std::vector<int32_t> widths = widths_of_processor();
  for (uint32_t seed = first + GetParam(); seed < end; seed += kRosterShares) {
    // Every tenth has no limit on its chance, and can have a long roster.
    const std::string text = random_rules(seed * 10);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    EXPECT_NO_THROW(expect_same_games_on_planes(text, widths.at(seed % widths.size())));
  }
}

INSTANTIATE_TEST_SUITE_P(Rosters, RandomRosters, ::testing::Range(0U, kRosterShares));

TEST(TheRandomRosters, CanMostlyBeKeptAsPlanesAndReachEveryEffect) {
  constexpr int kTried = 40;
  std::set<planes::Effect::Sort> effects;
  int packed = 0;
  int picks = 0;
  for (uint32_t seed = 0; seed < kTried; ++seed) {
    const auto loops =
        sliced_loops(Rules::from_text(random_rosters(seed)).program(), planes::Use::Always);
    packed += loops.empty() ? 0 : 1;
    for (const planes::SlicedLoop& loop : loops) {
      picks += loop.block.is_for_one() ? 1 : 0;
      for (const auto [effect, entities] : loop.outputs) effects.insert(effect.sort);
    }
  }
  EXPECT_GT(packed, kTried / 2);
  EXPECT_GT(picks, 5);
  EXPECT_EQ(effects.size(), static_cast<size_t>(planes::Effect::Sort::Fold) + 1);
}

std::string waiting_units(int32_t count, const std::string& body) {
  return "play 60 turns\nkind Unit { ready = no }\nroster Unit\n| id |\n" +
         numbered("| u{0} |\n", count) + "rule coming {\n" + body +
         "\n}\nmeasure ready_units = count(Unit where ready)";
}

bool walks_planes(const std::string& text) {
  return std::ranges::any_of(
      sliced_loops(Rules::from_text(text).program(), planes::Use::WhereQuicker),
      &planes::SlicedLoop::rolls);
}

TEST(Planes, AreWalkedOnlyWhereGamesRollForFewOfMany) {
  const std::string those_waiting = "for u in Unit where not ready { u.ready = d20 is 1 }";
  EXPECT_TRUE(walks_planes(waiting_units(300, those_waiting)));
  EXPECT_FALSE(walks_planes(waiting_units(4, those_waiting)));
  EXPECT_FALSE(walks_planes(waiting_units(300, "for u in Unit { u.ready = d20 is 1 }")));
}

// Each of these is a good deal slower the other way.
TEST(Planes, AreUsedForTheShippedRulesThatGainByThem) {
  const auto uses_planes = [](const std::string& ruleset) {
    return !sliced_loops(Rules({.ruleset = ruleset}).program(), planes::Use::WhereQuicker).empty();
  };
  EXPECT_TRUE(uses_planes("cwb/gettysburg"));
  EXPECT_TRUE(uses_planes("examples/arnhem_reserves"));
  EXPECT_FALSE(uses_planes("cwb/seven_pines"));
}

TEST(Planes, AreNotWalkedWhereOneUnitSeesWhatAnotherDid) {
  const std::string text =
      waiting_units(300, "for u in Unit where not ready { u.ready = u7.ready or d20 is 1 }");
  EXPECT_FALSE(walks_planes(text));
  for (const int32_t width : widths_of_processor()) expect_same_games_on_planes(text, width);
}

TEST(Planes, OfBytesAreNotWalkedByABlockWithinAnotherKindsLoop) {
  const ir::Program program = Rules::from_text(R"(play 60 turns
    kind Leader { alive = yes }
    kind Unit { hot = no
      done = no }
    track die: 1 to 6 = 1
    track seen = no
    rule heating {
      die = d6
      for u in Unit {
        if die is 6 { u.hot = not u.hot }
        if u.done { u.hot = no }
      }
    }
    rule looking {
      let brave = die is over 1
      for u in random Unit {
        for leader in Leader where alive {
          if brave { if u.hot { if not u.done { if d6 is 6 { seen = yes } } } }
        }
      }
      if d20 is 1 { u3.done = yes }
      if d20 is 1 { Lee.alive = no }
    }
    measure hot_units = count(Unit where hot)
    measure seen = seen
    Leader Lee {}
    Leader Hood {}
    Leader Hill {}
    roster Unit
    | id |
    )" + numbered("| u{0} |\n", 60))
                                  .program();
  Simulator simulator(program, native::accelerators());
  EXPECT_TRUE(play_batch(simulator, Engine::Jit) == watch_games(program));
}

TEST(Planes, ShareTheCodeOfLoopsThatDifferOnlyInTheirFigures) {
  std::string rules;
  for (int32_t rule = 0; rule < 16; ++rule) {
    rules += fmt::format(
        "if d4 > 1 {{ for u in Unit where not ready {{ u.ready = d20 is {} to {} }} }}\n"
        "for u in Unit where ready {{ u.ready = d{} > {} }}\n",
        2 + (rule % 3), 5 + (rule % 5), rule < 8 ? 6 : 8, 1 + (rule % 4));
  }
  const std::string text = waiting_units(40, rules);
  for (const int32_t width : widths_of_processor()) expect_same_games_on_planes(text, width);
  Simulator simulator(Rules::from_text(text).program(),
                      native::accelerators({.keep_assembly = true, .planes = planes::Use::Always}));
  EXPECT_THAT(simulator.machine_code().assembly,
              ::testing::AllOf(::testing::HasSubstr("loop3:"),
                               ::testing::Not(::testing::HasSubstr("loop4:"))));
}

TEST(Planes, TakeARosterOfThousands) {
  for (const int32_t width : widths_of_processor()) {
    expect_same_games_on_planes(
        waiting_units(1500,
                      "for u in Unit where not ready { u.ready = d2 is 1 }\n"
                      "for u in random Unit where ready { u.ready = no }"),
        width);
  }
}

// The die leaves one word in 3.4 million over. The short game is set aside, and the long one draws
// again.
TEST(Planes, TurnDownTheSameWords) {
  for (const auto& [units, games] : {std::pair(10, 200'000), std::pair(90, 20'000)}) {
    const ir::Program program =
        Rules::from_text(
            waiting_units(units, "for u in Unit where not ready { u.ready = d1277 < 9 }") +
            "\nmeasure readiness of Unit = ready")
            .program();
    Simulator with(program, native::accelerators({.planes = planes::Use::Always}));
    Simulator without(program, native::accelerators({.planes = planes::Use::Never}));
    ASSERT_TRUE(std::ranges::any_of(sliced_loops(program, planes::Use::Always),
                                    &planes::SlicedLoop::rolls));
    EXPECT_TRUE(count_games(with, games, Engine::Jit) == count_games(without, games, Engine::Jit))
        << units;
  }
}

}  // namespace
}  // namespace muster::testing
