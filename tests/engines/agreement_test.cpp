// Game N of seed S is one game, whichever way it is played.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "tests/support/engines.h"
#include "tests/support/hostile.h"
#include "tests/support/playable.h"
#include "tests/support/rules.h"
#include "tests/support/vector_widths.h"

namespace muster::testing {
namespace {

class Engines : public ::testing::TestWithParam<Playable> {};

TEST_P(Engines, CountTheSameGames) {
  const Rules rules(GetParam().request);
  ASSERT_FALSE(rules.compilation().unplayable);
  ASSERT_FALSE(rules.program().measures.empty());
  const Played expected = watch_games(rules.program());
  ASSERT_FALSE(expected.fault);

  Simulator simulator(rules.program(), native::accelerators());
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    for (const int32_t threads : {1, 2, 3}) {
      EXPECT_TRUE(play_batch(simulator, engine, threads) == expected)
          << (engine == Engine::Jit ? "JIT" : "interpreter") << ", threads: " << threads;
    }
  }
  EXPECT_TRUE(agrees_one_by_one(simulator, expected));
  EXPECT_TRUE(agrees_in_groups(simulator, expected));
  for (const int32_t width : widths_of_processor()) {
    EXPECT_TRUE(play_batch(*simulator_of_width(rules.program(), width), Engine::Jit) == expected)
        << "vector width: " << width;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Engines, ::testing::ValuesIn(all_playable()),
                         [](const auto& each) { return each.param.name; });

class VectorWidth : public ::testing::TestWithParam<int32_t> {};

// The other tests try each width that the processor has. This one shows which it has not.
TEST_P(VectorWidth, IsTried) {
  if (!processor_has_width(GetParam())) GTEST_SKIP() << "This processor has no such vectors.";
  EXPECT_NO_THROW(simulator_of_width(Rules({.ruleset = "cwb/seven_pines"}).program(), GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Of, VectorWidth, ::testing::ValuesIn(kVectorWidths),
                         ::testing::PrintToStringParamName());

// The dice leave one word in 70,000 over, and the deck one in 4,400, so both are drawn again often.
TEST(Agreement, HoldsWhenWordsAreDrawnAgain) {
  const Rules rules = Rules::from_text(R"(
    play 200 turns
    deck huge { low: 499000, high: 500991 }
    track sum: number = 0
    rule drawing {
      sum += d65175 + (if (draw from huge) is low then 1 else 0)
      shuffle huge.discards into huge
    }
    measure sum = sum
  )");
  Simulator simulator(rules.program(), native::accelerators());
  EXPECT_TRUE(count_games(simulator, 5003, Engine::Jit) ==
              count_games(simulator, 5003, Engine::Interpreter));
}

// With so few words in a game, the JIT hands those that are turned down to the interpreter.
TEST(Agreement, HoldsWhenGamesAreSetAside) {
  for (const std::string first : {"d65175", "if (draw from huge) is low then 1 else 0"}) {
    const Rules rules = Rules::from_text(
        "play 1 turn\ndeck huge { low: 124000, high: 125991 }\ntrack sum: number = 0\n"
        "rule drawing { sum = (" +
        first + ") + 2 * d64 }\nmeasure sum = sum");
    Simulator simulator(rules.program(), native::accelerators());
    EXPECT_TRUE(count_games(simulator, 400'000, Engine::Jit) ==
                count_games(simulator, 400'000, Engine::Interpreter))
        << first;
  }
}

TEST(Agreement, HoldsOnRulesSoLongThatTheJitTakesFewerPains) {
  Simulator simulator(
      Rules::from_text("play 2 turns\ntrack n: number = 0\nmeasure n = n\nrule r {\n" +
                       numbered("n = max(n - d6, 0) + d6\n", 300) + "}")
          .program(),
      native::accelerators());
  EXPECT_TRUE(count_games(simulator, kGamesCompared, Engine::Jit) ==
              count_games(simulator, kGamesCompared, Engine::Interpreter));
}

TEST(Agreement, HoldsOnAStepThatIsCompiledInPieces) {
  const std::string filler = numbered("if turn > 1 or n < 20 {{ n = max(n - d6, 0) + d6 }}\n", 30);
  for (const std::string ending : {"if n is kept { end the game }", "low = n"}) {
    const Rules rules = Rules::from_text(
        fmt::format("play 3 turns\ntrack n: number = 0\ntrack low: 0 to 90 = 0\nmeasure n = n\n"
                    "rule r {{\n{0}let kept = d6 + turn\n{0}{1}\n{0}}}",
                    filler, ending));
    Simulator simulator(rules.program(), native::accelerators({.keep_assembly = true}));
    ASSERT_THAT(simulator.machine_code().assembly, ::testing::HasSubstr("kernel1_1:"));
    const Played expected = watch_games(rules.program());
    EXPECT_EQ(expected.fault.has_value(), ending == "low = n");
    EXPECT_TRUE(play_batch(simulator, Engine::Jit) == expected) << ending;
  }
}

TEST(Batches, InPartsAddUpToTheWhole) {
  const Rules rules({.ruleset = "examples/mechanisms/countdown"});
  Simulator simulator(rules.program(), native::accelerators());
  const auto lengths = [&](uint64_t first, uint64_t games) {
    return counts_of(rules.program(), simulator.simulate({{5, first}, games, Engine::Jit, 2}),
                     "length");
  };
  Counts parts = lengths(1, 100);
  for (const auto& [value, count] : lengths(101, 901)) parts[value] += count;
  EXPECT_EQ(parts, lengths(1, 1001));
}

TEST(Batches, ThatAreStoppedHaveCountedAnUnbrokenRange) {
  Simulator simulator(Rules({.ruleset = "cwb/seven_pines"}).program(), native::accelerators());
  const Simulation stopped = simulator.simulate(
      {{}, 1'000'000'000'000, Engine::Jit, 3, [](uint64_t done, uint64_t) { return done == 0; }});
  ASSERT_GT(stopped.games, 0U);
  EXPECT_TRUE(stopped.measures == count_games(simulator, stopped.games, Engine::Jit));
}

TEST(Batches, LeaveTheJitAloneForOneGameAndUseItForAGreatMany) {
  Simulator simulator(Rules({.ruleset = "examples/mechanisms/countdown"}).program(),
                      native::accelerators());
  EXPECT_EQ(simulator.simulate({{}, 1}).engine, Engine::Interpreter);
  EXPECT_EQ(
      simulator
          .simulate(
              {{}, 1'000'000'000'000, Engine::Auto, 1, [](uint64_t, uint64_t) { return false; }})
          .engine,
      Engine::Jit);
}

}  // namespace
}  // namespace muster::testing
