// Random rulesets, whose tables have to give just the joint odds that brute force finds.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "tests/outcomes/drawn_odds.h"
#include "tests/outcomes/random_parts.h"
#include "tests/support/enumeration.h"
#include "tests/support/environment.h"
#include "tests/support/random_pools.h"
#include "tests/support/random_rules.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint32_t kOutcomeShares = 4;
constexpr int64_t kMostPlaysToCompare = 30'000;

struct Reach {
  uint32_t tried = 0;
  uint32_t compared = 0;
  uint32_t faulty = 0;
  uint32_t refused = 0;
  /// Of those compared, the ones with a shared cause, and with results that are worked out.
  uint32_t sharing = 0;
  uint32_t working_out = 0;
};

/// Gives nothing if the rules were not compared.
std::unique_ptr<OutcomeTables> expect_joint_odds(const ir::Program& program, size_t own,
                                                 Reach& reach) {
  ++reach.tried;
  const auto expected = enumerate(program, kMostPlaysToCompare);
  if (!expected) return nullptr;
  try {
    auto tables = tables_of(program, own);
    const outcomes::Plan& plan = tables->plan();
    const JointFractions odds = odds_of_tables(plan);
    EXPECT_THAT(expected->faults, ::testing::IsEmpty());
    EXPECT_TRUE(odds == expected->games);
    EXPECT_TRUE(is_fair_sample(draw_games(*tables, {.games = 2000}), expected->games));
    ++reach.compared;
    reach.sharing += std::ranges::any_of(plan.parts, &outcomes::Plan::Part::is_shared) ? 1 : 0;
    reach.working_out += plan.replay ? 1 : 0;
    return tables;
  } catch (const Undrawable& refusal) {
    const bool faults = refusal.reason == Undrawable::Reason::Faults;
    EXPECT_TRUE(!faults || !expected->faults.empty());
    ++(faults ? reach.faulty : reach.refused);
  } catch (const solver::ReachesFault&) {
    EXPECT_FALSE(expected->faults.empty());
    ++reach.faulty;
  }
  return nullptr;
}

class RandomOutcomes : public ::testing::TestWithParam<uint32_t> {
 protected:
  static Reach for_share(uint32_t usual, const std::function<void(uint32_t, Reach&)>& check) {
    const uint32_t first = from_environment("MUSTER_RANDOM_FIRST", 0);
    const uint32_t end = first + from_environment("MUSTER_RANDOM_OUTCOMES", usual);
    Reach reach;
    for (uint32_t seed = first + GetParam(); seed < end; seed += kOutcomeShares)
      EXPECT_NO_THROW(check(seed, reach)) << "seed " << seed;
    fmt::print("Of {}, {} can fault, {} were refused and {} compared: {} share, and {} work out\n",
               reach.tried, reach.faulty, reach.refused, reach.compared, reach.sharing,
               reach.working_out);
    EXPECT_GE(reach.compared, reach.tried / 2);
    return reach;
  }
};

TEST_P(RandomOutcomes, OfTangledRulesHaveTheOddsOfBruteForce) {
  for_share(120, [](uint32_t seed, Reach& reach) {
    const std::string text = random_rules(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    expect_joint_odds(Rules::from_text(text).program(), SIZE_MAX, reach);
  });
}

TEST_P(RandomOutcomes, OfPoolsAndDecksHaveTheOddsOfBruteForce) {
  for_share(200, [](uint32_t seed, Reach& reach) {
    const RandomPools pools = random_pools(seed);
    SCOPED_TRACE(fmt::format("seed {}, given '{}':\n{}", seed, pools.given, pools.rules));
    expect_joint_odds(Rules::from_text(pools.rules, {.given = pools.given}).program(), SIZE_MAX,
                      reach);
  });
}

TEST_P(RandomOutcomes, OfPartsHaveTheOddsOfBruteForceAndAreTheSameWhateverIsAsked) {
  const Reach all = for_share(200, [](uint32_t seed, Reach& reach) {
    const RandomParts parts = random_parts(seed);
    SCOPED_TRACE(fmt::format("seed {}, asking '{}', given '{}':\n{}", seed,
                             fmt::join(parts.asks, "' and '"), parts.given, parts.rules));
    const Rules plain = Rules::from_text(parts.rules);
    const Rules asked = Rules::from_text(
        parts.rules, {.given = parts.given, .asks = parts.asks, .keeps_own_measures = true});
    const size_t own = plain.program().measures.size();
    const auto plain_tables = expect_joint_odds(plain.program(), own, reach);
    const auto asked_tables = expect_joint_odds(asked.program(), own, reach);
    if (!plain_tables || !asked_tables) return;
    const std::vector<GameResults> games = draw_games(*plain_tables, {.games = 100});
    std::vector<GameResults> with_answers = draw_games(*asked_tables, {.games = 100});
    for (GameResults& results : with_answers) results.resize(games.front().size());
    EXPECT_TRUE(with_answers == games);
  });
  EXPECT_GE(all.sharing, all.tried / 8);
  EXPECT_GE(all.working_out, all.tried / 8);
}

INSTANTIATE_TEST_SUITE_P(Outcomes, RandomOutcomes, ::testing::Range(0U, kOutcomeShares));

}  // namespace
}  // namespace muster::testing
