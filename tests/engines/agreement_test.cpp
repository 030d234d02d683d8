// Game N of seed S is one game, whichever way it is played.
#include <gmock/gmock.h>

#include <set>

#include "runtime/interpreter/game.h"
#include "runtime/passes/prepare.h"
#include "tests/support/playable.h"
#include "tests/support/random_rules.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

/// A prime, and so no multiple of any vector width.
constexpr uint64_t kGames = 331;
constexpr GameId kFirst{77, 1000};

/// Counts games one at a time on the unoptimised program, as `muster run` plays them.
Simulation watch_games(const ir::Program& compiled) {
  const ir::Program program = ir::prepare_for_watching(compiled);
  const Bytecode bytecode(program);
  std::vector<std::vector<Counts>> counts(program.measures.size());
  for (uint64_t played = 0; played < kGames; ++played) {
    Game game(bytecode, {kFirst.seed, kFirst.number + played});
    if (game.play() != Game::Status::Over) return {.games = played, .fault = game.fault()};
    for (size_t measure = 0; measure < counts.size(); ++measure) {
      const auto values = game.slots(program.measures[measure].variable);
      counts[measure].resize(values.size());
      for (size_t slot = 0; slot < values.size(); ++slot) ++counts[measure][slot][values[slot]];
    }
  }
  return {.games = kGames, .measures = counts};
}

class Engines : public ::testing::TestWithParam<Playable> {};

TEST_P(Engines, CountTheSameGames) {
  const Rules rules(GetParam().request);
  ASSERT_FALSE(rules.compilation().unplayable);
  ASSERT_FALSE(rules.program().measures.empty());
  const auto expected = watch_games(rules.program()).measures;

  Simulator simulator(rules.program());
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    for (const int32_t threads : {1, 2, 3}) {
      const Simulation simulation = simulator.simulate({kFirst, kGames, engine, threads});
      EXPECT_EQ(simulation.engine, engine);
      EXPECT_EQ(simulation.games, kGames);
      EXPECT_TRUE(simulation.measures == expected)
          << (engine == Engine::Jit ? "JIT" : "interpreter") << ", threads: " << threads;
    }
  }
  for (const int32_t width : {4, 8}) {
    Simulator narrow(rules.program(), {.widest_vector = width});
    EXPECT_TRUE(narrow.simulate({kFirst, kGames, Engine::Jit, 1}).measures == expected)
        << "vector width: " << width;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Engines, ::testing::ValuesIn(all_playable()),
                         [](const auto& each) { return each.param.name; });

// Each value of --gtest_random_seed, with --gtest_shuffle, gives other rulesets.
TEST(Agreement, HoldsOnRandomRulesets) {
  constexpr uint32_t kRulesets = 45;
  const uint32_t first =
      GTEST_FLAG_GET(shuffle) ? kRulesets * ::testing::UnitTest::GetInstance()->random_seed() : 0;
  uint32_t faulting = 0;
  for (uint32_t seed = first; seed < first + kRulesets; ++seed) {
    SCOPED_TRACE(random_rules(seed));
    const Rules rules = Rules::from_text(random_rules(seed));
    const Simulation expected = watch_games(rules.program());
    faulting += expected.fault ? 1 : 0;
    Simulator simulator(rules.program(), {.widest_vector = 4 << (seed % 3)});
    for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
      const Simulation found = simulator.simulate({kFirst, kGames, engine});
      ASSERT_EQ(found.games, expected.games);
      ASSERT_TRUE(found.measures == expected.measures);
      ASSERT_EQ(found.fault.value_or(Fault()).message, expected.fault.value_or(Fault()).message);
    }
  }
  EXPECT_LT(faulting, kRulesets * 2 / 3);
}

TEST(Agreement, IsTestedOnEveryOperationThatABatchCanHold) {
  std::set<ir::Op> seen{ir::Op::Nothing, ir::Op::Parameter, ir::Op::Choose, ir::Op::Say,
                        ir::Op::Result};
  for (const std::string& path : files_under("tests/language", ".rules")) {
    const Simulator simulator(Rules({.ruleset = path}).program());
    for (const ir::Function* function : simulator.program().sequence()) {
      for (const ir::Instruction& instruction : function->code) seen.insert(instruction.op);
    }
  }
  for (int op = 0; op <= static_cast<int>(ir::Op::End); ++op) {
    EXPECT_TRUE(seen.contains(static_cast<ir::Op>(op))) << ir::name_of(static_cast<ir::Op>(op));
  }
}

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
  Simulator simulator(rules.program());
  EXPECT_TRUE(simulator.simulate({{}, 5003, Engine::Jit}).measures ==
              simulator.simulate({{}, 5003, Engine::Interpreter}).measures);
}

// With so few words in a game, the JIT hands those that are turned down to the interpreter.
TEST(Agreement, HoldsWhenGamesAreSetAside) {
  for (const std::string first : {"d65175", "if (draw from huge) is low then 1 else 0"}) {
    const Rules rules = Rules::from_text(
        "play 1 turn\ndeck huge { low: 249000, high: 250991 }\ntrack sum: number = 0\n"
        "rule drawing { sum = (" +
        first + ") + 2 * d64 }\nmeasure sum = sum");
    Simulator simulator(rules.program());
    EXPECT_TRUE(simulator.simulate({{}, 400'000, Engine::Jit}).measures ==
                simulator.simulate({{}, 400'000, Engine::Interpreter}).measures)
        << first;
  }
}

TEST(Batches, InPartsAddUpToTheWhole) {
  const Rules rules({.ruleset = "examples/mechanisms/countdown"});
  Simulator simulator(rules.program());
  const auto lengths = [&](uint64_t first, uint64_t games) {
    return counts_of(rules.program(), simulator.simulate({{5, first}, games, Engine::Jit, 2}),
                     "length");
  };
  Counts parts = lengths(1, 100);
  for (const auto& [value, count] : lengths(101, 901)) parts[value] += count;
  EXPECT_EQ(parts, lengths(1, 1001));
}

TEST(Batches, ThatAreStoppedHaveCountedAnUnbrokenRange) {
  Simulator simulator(Rules({.ruleset = "cwb/seven_pines"}).program());
  const Simulation stopped = simulator.simulate(
      {{}, 1'000'000'000'000, Engine::Jit, 3, [](uint64_t done) { return done == 0; }});
  ASSERT_GT(stopped.games, 0U);
  EXPECT_TRUE(stopped.measures == simulator.simulate({{}, stopped.games, Engine::Jit, 1}).measures);
}

TEST(Batches, LeaveTheJitAloneForOneGameAndUseItForAGreatMany) {
  Simulator simulator(Rules({.ruleset = "examples/mechanisms/countdown"}).program());
  EXPECT_EQ(simulator.simulate({{}, 1}).engine, Engine::Interpreter);
  EXPECT_EQ(
      simulator.simulate({{}, 1'000'000'000'000, Engine::Auto, 1, [](uint64_t) { return false; }})
          .engine,
      Engine::Jit);
}

}  // namespace
}  // namespace muster::testing
