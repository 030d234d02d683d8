// Solving what can be solved and sampling the rest, and telling a change from noise.
#include <gmock/gmock.h>

#include "services/analysis/diff.h"
#include "services/results/write.h"
#include "tests/support/compiled.h"

namespace muster::testing::answers {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Within kFewPositions only `coin` can be solved, unless the walks are short.
constexpr const char* kWalks = R"(play 6 turns
setting swapped = no
setting lucky: 0 to 1000 = 0
setting reach: 1 to 20 = 20
track left = 0
track right = 0
track coin = no
rule tossing in setup { coin = d2 is 1 }
rule walking {
  if swapped {
    right += min(d20, reach)
    left += min(d20, reach)
  } else {
    left += min(d20, reach)
    right += min(d20, reach)
  }
}
rule luck in finish { if d1000 is at most lucky { left += 30 } }
measure coin = coin
measure left = left
measure right = right each turn
)";
constexpr uint64_t kFewPositions = 25;

SharedRules walks(std::vector<std::string> settings = {}, const std::string& given = "") {
  return compiled({.ruleset = "test.rules", .settings = std::move(settings), .given = given},
                  {{"test.rules", kWalks}});
}

SolveOrSample briefly(uint64_t seed = 1, uint64_t games = 20'000) {
  return {{.most_states = kFewPositions}, {{seed, 1}, games, Engine::Interpreter}};
}

std::vector<std::string> changed_in(const Diff& diff) {
  std::vector<std::string> titles;
  for (const Difference& each : diff.comparison.differences())
    titles.push_back(diff.comparison.title_of(each));
  return titles;
}

TEST(Answer, IsExactWhereItCanBeAndOtherwiseTheSimulation) {
  const SharedRules rules = walks();
  const Results results = answer_rules(*rules, briefly()).results;
  const Results played = simulate_to_the_end(*rules, briefly().batch, {});
  ASSERT_EQ(results.distributions.size(), played.distributions.size());
  EXPECT_TRUE(results.is_mixed());
  EXPECT_TRUE(results.distributions[0].is_exact);
  EXPECT_EQ(results.distributions[0].chance_of(1), 0.5);
  for (size_t at = 1; at < played.distributions.size(); ++at) {
    EXPECT_FALSE(results.distributions[at].is_exact);
    EXPECT_EQ(results.title_of(results.distributions[at]),
              played.title_of(played.distributions[at]));
    EXPECT_EQ(results.distributions[at].mean(), played.distributions[at].mean());
  }
  EXPECT_FALSE(answer_rules(*rules, {}).sample);
}

TEST(Answer, SaysIfNoSampledGameMeetsTheCondition) {
  EXPECT_THAT(complaint<Stopped>([] { answer_rules(*walks({}, "left is 120"), briefly()); }),
              HasSubstr("No game met this condition, of the 20,000"));
}

TEST(SampledDiff, ShowsNoChangeWhenOnlyTheOrderOfDrawsDiffers) {
  for (const char* given : {"", "coin", "left is over 80"}) {
    const SharedRules before = walks({}, given);
    const SharedRules after = walks({"swapped=yes"}, given);
    for (uint64_t seed = 1; seed <= 12; ++seed) {
      const Diff diff = diff_rules(*before, *after, briefly(seed, seed % 2 == 0 ? 300 : 10'000));
      EXPECT_THAT(changed_in(diff), IsEmpty()) << given << seed;
      EXPECT_GE(diff.comparison.sampled_pairs(), 7U);
    }
  }
}

TEST(SampledDiff, FindsAChangeWhateverTheOrderOfDraws) {
  for (const char* given : {"", "right is over 70"}) {
    EXPECT_THAT(changed_in(diff_rules(*walks({}, given),
                                      *walks({"swapped=yes", "lucky=200"}, given), briefly())),
                ElementsAre("left"));
  }
}

TEST(SampledDiff, FindsAChangeWithinTheSamplingErrorByPairingTheGames) {
  const Diff diff = diff_rules(*walks(), *walks({"lucky=3"}), briefly());
  ASSERT_THAT(changed_in(diff), ElementsAre("left"));
  EXPECT_LT(diff.comparison.differences()[0].shift, diff.after->margin(0.5));
  EXPECT_THAT(diff.write(OutputFormat::AsText),
              HasSubstr("1 changed, 1 unchanged, 6 sampled with no change that stands out"));
}

TEST(SampledDiff, SamplesBothSidesIfOneCannotBeSolved) {
  const SharedRules small = walks({"reach=1"});
  ASSERT_TRUE(answer_rules(*small, briefly()).results.is_exact);
  const Diff diff = diff_rules(*small, *walks(), briefly());
  ASSERT_EQ(diff.comparison.differences().size(), 7U);
  for (const Difference& each : diff.comparison.differences())
    EXPECT_FALSE(each.before->is_exact || each.after->is_exact);
}

TEST(SampledDiff, GoesForwardAndCanBeStoppedAtAnyReport) {
  const SharedRules before = walks();
  const SharedRules after = walks({"swapped=yes"});
  std::vector<uint64_t> reports;
  diff_rules(*before, *after, briefly(), [&](uint64_t done, uint64_t) {
    reports.push_back(done);
    return true;
  });
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  for (const uint64_t last : {0, 300'000, 800'000}) {
    const Progress up_to_it = [&](uint64_t done, uint64_t) { return done < last; };
    EXPECT_THROW(diff_rules(*before, *after, briefly(), up_to_it), Cancelled);
  }
}

}  // namespace
}  // namespace muster::testing::answers
