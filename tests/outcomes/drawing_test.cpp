// Drawing outcomes: known joint odds, where rules split, and what is said where they do not.
#include <gmock/gmock.h>

#include <algorithm>

#include "services/analysis/analysis.h"
#include "tests/outcomes/drawn_odds.h"
#include "tests/support/compiled.h"

namespace muster::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kShotAt = "fired on: chance=1/10, side=Union, range=3";

/// `each` is written once for each of them, with its number.
std::string with_units(int units, const std::string& each, const std::string& rules) {
  std::string text = "sides Red, Blue\nkind Unit {\nside: Side\nhere = no\n}\n" + rules;
  for (int unit = 0; unit < units; ++unit) text += fmt::format(fmt::runtime(each), unit);
  return text + "measure arrival of Unit = first turn when here\n";
}

std::string with_red_units(int units, const std::string& rules) {
  return with_units(units, "Unit R{} {{ side = Red }}\n", rules);
}

/// What a user is told, with the line that it points to.
std::string refusal_of(const SharedRules& rules) {
  try {
    simulate_rules(*rules, {.games = 100, .drawn = Drawn::Outcomes});
  } catch (const JobFailure& failure) {
    return render(*failure.sources, failure.reasons.front());
  }
  return "(they were drawn)";
}

TEST(DrawnOutcomes, HaveTheJointOddsOfATriggerThatIsShared) {
  const Rules rules = Rules::from_text(with_red_units(3, R"(play 2 turns
track alarm = no
rule waking if d3 is 1 { alarm = yes }
rule coming if alarm { for unit in Unit where not here { unit.here = d2 is 1 } }
)"));
  const auto tables = tables_of(rules.program());
  EXPECT_EQ(tables->plan().parts.size(), 4);
  const JointFractions odds = odds_of_tables(tables->plan());
  // The alarm comes on turn 1 in 3 games of 9, on turn 2 in 2, and never in 4.
  constexpr int32_t kNever = ir::kNone;
  EXPECT_EQ(odds.at({1, 1, 1}), mpq_class(1, 3) / 8);
  EXPECT_EQ(odds.at({1, 2, kNever}), mpq_class(1, 3) / 32);
  EXPECT_EQ(odds.at({2, 2, kNever}), (mpq_class(1, 3) / 64) + (mpq_class(2, 9) / 8));
  EXPECT_EQ(odds.at({kNever, kNever, kNever}),
            (mpq_class(1, 3) / 64) + (mpq_class(2, 9) / 8) + mpq_class(4, 9));

  const std::vector<GameResults> games = draw_games(*tables, {.games = 50'000});
  EXPECT_TRUE(is_fair_sample(games, odds));
  // Each unit's own odds are still right in these, which has to be too little.
  std::vector<GameResults> mixed = games;
  for (size_t game = 1; game < games.size(); ++game) mixed[game][0] = games[game - 1][0];
  EXPECT_FALSE(is_fair_sample(mixed, odds));
}

TEST(DrawnOutcomes, AreTheSameOnAnyThreadsAndInAnyShards) {
  const Rules rules({.ruleset = "tests/promises/frozen/crossing.rules"});
  const auto tables = tables_of(rules.program());
  // The games' numbers cross from 32 bits into 64.
  constexpr GameId kFirst{9, UINT32_MAX - 1000};
  const std::vector<GameResults> whole = draw_games(*tables, {.first = kFirst, .games = 5003});
  EXPECT_TRUE(draw_games(*tables, {.first = kFirst, .games = 5003, .threads = 3}) == whole);
  std::vector<GameResults> pieced;
  for (const uint64_t games : {1, 700, 4302}) {
    const Batch shard{.first = {kFirst.seed, kFirst.number + pieced.size()}, .games = games};
    std::ranges::copy(draw_games(*tables, shard), std::back_inserter(pieced));
  }
  EXPECT_TRUE(pieced == whole);
  EXPECT_FALSE(draw_games(*tables, {.first = {10, kFirst.number}, .games = 5003}) == whole);
}

TEST(DrawnOutcomes, ShareOneTableAmongForcesThatAreAlike) {
  const Rules rules({.ruleset = "rulesets/cwb/gettysburg.rules"});
  const auto tables = tables_of(rules.program());
  EXPECT_EQ(tables->plan().parts.size(), 53);
  // Four stages and three set times, for each side at most.
  EXPECT_LE(tables->plan().trees.size(), 11);
}

TEST(DrawnOutcomes, PartSidesThatEachPickFromTheirOwn) {
  const std::string both = "Unit R{0} {{ side = Red }}\nUnit B{0} {{ side = Blue }}\n";
  const std::string pick =
      "if d2 is 1 { for u in random Unit of s where not here { u.here = yes } }";
  for (const std::string& rules :
       {"phases for each side: move\nrule r in move {\nlet s = this side\n" + pick + "\n}\n",
        "rule r { for s in Side { " + pick + " } }\n"}) {
    const Rules sides = Rules::from_text(with_units(4, both, "play 8 turns\n" + rules));
    EXPECT_EQ(tables_of(sides.program())->plan().parts.size(), 2) << rules;
  }
}

TEST(DrawnOutcomes, CountAMeasureWhoseValuesAreFarApart) {
  const Rules rules =
      Rules::from_text("play 1 turn\ntrack n = 0\nrule r { n = d6 * 100000000 }\nmeasure n = n\n");
  const auto tables = tables_of(rules.program());
  EXPECT_TRUE(is_fair_sample(draw_games(*tables, {.games = 6000}), odds_of_tables(tables->plan())));
}

TEST(RulesThatDoNotSplit, NameThePickOrTheQueueThatTiesThem) {
  EXPECT_THAT(
      refusal_of(
          compiled({.ruleset = "cwb/gettysburg", .mods = {"examples/mods/random_events.rules"}})),
      AllOf(HasSubstr("in 'rule random_events', one pick or deck serves more than one Force"),
            HasSubstr("25 results of 'arrival'"), HasSubstr("random on_the_road"),
            HasSubstr("Use the method 'rolls'")));
  EXPECT_THAT(
      refusal_of(compiled({.ruleset = "cwb/gettysburg", .settings = {"entry_capacity=2"}})),
      HasSubstr("in 'rule entering_by_turns', what becomes of one Force depends on another"));
}

TEST(RulesThatDoNotSplit, SayIfWhatIsSharedCanGoTooManyWays) {
  const auto with_weather = [](int turns) {
    return compiled_text(with_red_units(8, fmt::format("play {} turns\n", turns) + R"(track wet = no
rule weather { wet = d6 is 1 }
rule coming { for unit in Unit where not here { unit.here = d6 > (if wet then 5 else 3) } }
)"));
  };
  EXPECT_EQ(refusal_of(with_weather(13)), "(they were drawn)");
  EXPECT_THAT(refusal_of(with_weather(14)),
              AllOf(HasSubstr("more than one Unit depends on the same value"),
                    HasSubstr("more than 10,000 ways")));
}

TEST(RulesThatDoNotSplit, SayIfAQuestionHasTooManyOutcomes) {
  const std::string said =
      refusal_of(compiled({.ruleset = "cwb/gettysburg", .asks = {"Meade.stage each turn"}}));
  EXPECT_THAT(said, AllOf(HasSubstr("'Meade.stage each turn'"), HasSubstr("a single turn"),
                          ::testing::Not(HasSubstr("Here"))));
}

TEST(DrawnOutcomes, AreRefusedIfEvenARareGameFaultsWhereNoMeasureLooks) {
  const SharedRules rules = compiled_text(
      "play 1 turn\ntrack n = 0\ntrack spare: 0 to 59 = 0\nrule r {\nn = d6\nspare = 10d6\n}\n"
      "measure n = n\n");
  EXPECT_THAT(refusal_of(rules), AllOf(HasSubstr("In some games"), HasSubstr("spare = 10d6")));
}

TEST(DrawnOutcomes, ReportTheLowestGameInWhichAMeasureOfSeveralPartsFaults) {
  const SharedRules rules = compiled_text(with_red_units(3, R"(play 1 turn
rule coming { for unit in Unit { unit.here = d2 is 1 } }
measure share = 6 / count(Unit where here) rounded down
)"));
  EXPECT_THAT(refusal_of(rules), AllOf(HasSubstr("In game "), HasSubstr("drawn as outcomes"),
                                       HasSubstr("measure share")));
}

TEST(DrawnOutcomes, CanBeStoppedWhileSolvingAndWhileDrawing) {
  Batch batch{.games = kMostGames, .threads = 2, .drawn = Drawn::Outcomes};
  batch.progress = [](uint64_t, uint64_t) { return false; };
  const SharedRules endless = compiled({.ruleset = "examples/arnhem_victory.rules"});
  EXPECT_FALSE(simulate_rules(*endless, batch).has_value());

  batch.progress = [](uint64_t done, uint64_t) { return done == 0; };
  const SharedRules rules = compiled({.ruleset = "cwb/seven_pines", .events = {kShotAt}});
  const Results results = simulate_rules(*rules, batch).value();
  EXPECT_TRUE(results.interrupted);
  EXPECT_GT(results.games, 0);
}

}  // namespace
}  // namespace muster::testing
