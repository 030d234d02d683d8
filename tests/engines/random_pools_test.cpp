// Random pools of dice and decks of cards, which the solver takes short cuts through.
#include "tests/support/random_pools.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "native/accelerators.h"
#include "tests/support/engines.h"
#include "tests/support/environment.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint32_t kPoolShares = 7;
constexpr int64_t kMostPoolPlays = 20'000;

struct Coverage {
  uint32_t tried = 0;
  uint32_t enumerated = 0;
  uint32_t faulty = 0;
  /// Those with no fault, and with a measure that chance decides.
  uint32_t varied = 0;
};

bool has_varied_measure(const Enumeration& enumeration) {
  return std::ranges::any_of(enumeration.measures, [](const std::vector<Fractions>& slots) {
    return std::ranges::any_of(slots, [](const Fractions& each) { return each.size() > 1; });
  });
}

void expect_exact_odds(const RandomPools& pools, Coverage& coverage) {
  const Rules rules = Rules::from_text(pools.rules, {.given = pools.given});
  const auto enumeration = enumerate(rules.program(), kMostPoolPlays);
  if (!enumeration) return;
  ++coverage.enumerated;
  coverage.faulty += enumeration->faults.empty() ? 0 : 1;
  coverage.varied += enumeration->faults.empty() && has_varied_measure(*enumeration) ? 1 : 0;
  EXPECT_TRUE(solver_agrees(rules.program(), *enumeration));
}

void expect_same_draws(const RandomPools& pools) {
  const Rules rules = Rules::from_text(pools.rules);
  const Played expected = watch_games(rules.program());
  Simulator simulator(rules.program(), native::accelerators());
  EXPECT_TRUE(play_batch(simulator, Engine::Interpreter) == expected);
  EXPECT_TRUE(agrees_one_by_one(simulator, expected));
  EXPECT_TRUE(agrees_in_groups(simulator, expected));
  EXPECT_TRUE(play_batch(simulator, Engine::Jit) == expected);
}

class RandomPoolsAndDecks : public ::testing::TestWithParam<uint32_t> {
 protected:
  static void for_share(uint32_t usual, const std::function<void(const RandomPools&)>& check) {
    const uint32_t first = from_environment("MUSTER_RANDOM_FIRST", 0);
    const uint32_t end = first + from_environment("MUSTER_RANDOM_POOLS", usual);
    for (uint32_t seed = first + GetParam(); seed < end; seed += kPoolShares) {
      const RandomPools pools = random_pools(seed);
      SCOPED_TRACE(fmt::format("seed {}, given '{}':\n{}", seed, pools.given, pools.rules));
      EXPECT_NO_THROW(check(pools));
    }
  }
};

TEST_P(RandomPoolsAndDecks, AreSolvedAsBruteForceFindsThem) {
  Coverage coverage;
  for_share(700, [&](const RandomPools& pools) {
    ++coverage.tried;
    expect_exact_odds(pools, coverage);
  });
  fmt::print("{} of {} were enumerated: {} can fault, and {} have odds that vary\n",
             coverage.enumerated, coverage.tried, coverage.faulty, coverage.varied);
  EXPECT_GE(coverage.varied, coverage.tried / 2);
}

TEST_P(RandomPoolsAndDecks, AreDrawnAlikeByEachEngine) { for_share(140, expect_same_draws); }

INSTANTIATE_TEST_SUITE_P(Pools, RandomPoolsAndDecks, ::testing::Range(0U, kPoolShares));

TEST(TheRandomPools, ShowUpASolverThatPutsEachCardBack) {
  int caught = 0;
  for (uint32_t seed = 2; seed < 100; seed += 5) {
    const ir::Program program = Rules::from_text(random_pools(seed).rules).program();
    ir::Program wrong = program;
    for (ir::Function* function : wrong.all_functions()) {
      for (ir::Instruction& each : function->code) {
        if (each.op == ir::Op::Store && wrong.variables[each.subject].deck != ir::kNoId) each = {};
      }
    }
    const auto enumeration = enumerate(program, kMostPoolPlays);
    caught += enumeration && !solver_agrees(wrong, *enumeration) ? 1 : 0;
  }
  EXPECT_GE(caught, 10);
}

}  // namespace
}  // namespace muster::testing
