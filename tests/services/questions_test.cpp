// Questions that name measures, set game by game against the measures themselves.
#include <gmock/gmock.h>

#include <algorithm>

#include "services/analysis/analysis.h"
#include "services/play/from_here.h"
#include "services/results/game_columns.h"
#include "services/results/write.h"
#include "tests/support/compiled.h"
#include "tests/support/engines.h"
#include "tests/support/random_rules.h"

namespace muster::testing::questions {
namespace {

using ir::kNone;
using ::testing::HasSubstr;

/// Units can come in either phase or in the finish, can leave again, and may never come.
constexpr const char* kMarch = R"(ruleset "March"
sides Red, Blue
phases: early, late
turns last 1 hour
play 4 turns from 10 AM
track score: 0 to 40 = 0
kind Unit {
  side: Side
  here = no
}
roster Unit
  | id | side | name       |
  | A  | Red  | 1st Guards |
  | B  | Blue | Lancers    |
rule first_chance in early {
  if d3 is 1 { A.here = yes }
  score += count(Unit where here)
  if turn is 3 and d2 is 1 { end the game }
}
rule second_chance in late {
  if d3 is 1 { B.here = yes }
  if B.here { A.here = no }
}
rule stragglers in finish {
  if d2 is 1 { B.here = yes }
  score += 1
}
measure arrival of Unit = first turn when here
measure points = score each turn
measure stay of Unit = count of turns when here
measure length = turn
measure score = score * 2
)";

SharedRules asked(std::vector<std::string> asks, const std::string& given = "",
                  const std::string& text = kMarch) {
  return compiled({.ruleset = "test.rules", .given = given, .asks = std::move(asks)},
                  {{"test.rules", text}});
}

/// One game's own measures.
struct March {
  explicit March(const std::vector<int32_t>& row)
      : a(row[0]),
        b(row[1]),
        points(row.begin() + 2, row.begin() + 6),
        stay_of_a(row[6]),
        length(row[8]),
        doubled(row[9]) {}

  bool both() const { return a != kNone && b != kNone; }

  int32_t a;
  int32_t b;
  std::vector<int32_t> points;
  int32_t stay_of_a;
  int32_t length;
  int32_t doubled;
};

int32_t bit(bool holds) { return holds ? 1 : 0; }
int32_t by(int32_t arrival, int32_t turn) { return bit(arrival != kNone && arrival <= turn); }
int32_t earliest(const March& game) {
  return game.both() ? std::min(game.a, game.b) : std::max(game.a, game.b);
}

using Meaning = std::pair<std::string, int32_t (*)(const March&)>;

std::vector<Meaning> meanings() {
  using Game = const March&;
  return {
      {"arrival of A", [](Game g) { return g.a; }},
      {"B.arrival", [](Game g) { return g.b; }},
      {"arrival of \"1st Guards\" is at most 2", [](Game g) { return by(g.a, 2); }},
      {"2 >= arrival of A", [](Game g) { return by(g.a, 2); }},
      {"arrival of A is at most 11:30 AM", [](Game g) { return by(g.a, 2); }},
      {"arrival of A is at most 1100", [](Game g) { return by(g.a, 2); }},
      {"arrival of A is before noon", [](Game g) { return by(g.a, 2); }},
      {"arrival of A is by turn 2", [](Game g) { return by(g.a, 2); }},
      {"arrival of A by 11 AM", [](Game g) { return by(g.a, 2); }},
      {"arrival of A is over 2", [](Game g) { return bit(g.a > 2); }},
      {"arrival of A is not at most 2", [](Game g) { return 1 - by(g.a, 2); }},
      {"arrival of A is 2 to 3", [](Game g) { return bit(g.a == 2 || g.a == 3); }},
      {"arrival of A is never", [](Game g) { return bit(g.a == kNone); }},
      {"arrival of A is not none", [](Game g) { return bit(g.a != kNone); }},
      {"arrival of A is one of (1, never)", [](Game g) { return bit(g.a == 1 || g.a == kNone); }},
      {"arrival of A is odd", [](Game g) { return bit(g.a == 1 || g.a == 3); }},
      {"arrival of A otherwise 9", [](Game g) { return g.a == kNone ? 9 : g.a; }},
      {"arrival of A - arrival of B", [](Game g) { return g.both() ? g.a - g.b : kNone; }},
      {"12 / arrival of A rounded down", [](Game g) { return g.a == kNone ? kNone : 12 / g.a; }},
      {"arrival of A + 1 hour < arrival of B",
       [](Game g) { return bit(g.both() && g.a + 1 < g.b); }},
      {"arrival of B - arrival of A is at least 2 hours",
       [](Game g) { return bit(g.both() && g.b - g.a >= 2); }},
      {"arrival of A < arrival of B", [](Game g) { return bit(g.both() && g.a < g.b); }},
      {"arrival of B is at most arrival of A", [](Game g) { return bit(g.both() && g.b <= g.a); }},
      {"arrival of A is arrival of B", [](Game g) { return bit(g.a == g.b); }},
      {"arrival of A < length", [](Game g) { return by(g.a, g.length - 1); }},
      {"max(arrival of A, arrival of B)",
       [](Game g) { return g.both() ? std::max(g.a, g.b) : kNone; }},
      {"min(arrival of A, arrival of B)", earliest},
      {"min(arrival of A, 3)", [](Game g) { return g.a == kNone ? 3 : std::min(g.a, 3); }},
      {"lowest arrival among Unit", earliest},
      {"total arrival among Unit", [](Game g) { return std::max(g.a, 0) + std::max(g.b, 0); }},
      {"count(Unit where arrival is at most 2)", [](Game g) { return by(g.a, 2) + by(g.b, 2); }},
      {"count(u in Unit where u.here by turn 2)", [](Game g) { return by(g.a, 2) + by(g.b, 2); }},
      {"A.here by turn 1 and B.here by noon", [](Game g) { return by(g.a, 1) * by(g.b, 3); }},
      {"first turn when arrival of B is not none", [](Game g) { return g.b; }},
      {"points on turn 2", [](Game g) { return g.points[1]; }},
      {"points on turn 3", [](Game g) { return g.points[2]; }},
      {"score at 1 PM", [](Game g) { return g.points[3]; }},
      {"points on turn 4 is at least 3", [](Game g) { return bit(g.points[3] >= 3); }},
      {"points is at least 3 on turn 4", [](Game g) { return bit(g.points[3] >= 3); }},
      {"points on turn 3 - points on turn 1", [](Game g) { return g.points[2] - g.points[0]; }},
      {"any Unit where arrival is 1", [](Game g) { return bit(g.a == 1 || g.b == 1); }},
      {"side of A is Red", [](Game) { return 1; }},
      {"12 / (score + 1) rounded down on turn 1", [](Game g) { return 12 / (g.points[0] + 1); }},
      {"(if turn is 1 then 0 else 6 / (turn - 1) rounded down) on turn 3", [](Game) { return 3; }},
      {"stay of A", [](Game g) { return g.stay_of_a; }},
      {"count of turns when A.here", [](Game g) { return g.stay_of_a; }},
      // The track has the name too, and keeps it unless the name is all that is asked.
      {"score", [](Game g) { return g.doubled; }},
      {"score + 0", [](Game g) { return g.doubled / 2; }},
  };
}

void expect_every_engine_to_agree(const ir::Program& program, const Played& watched) {
  Simulator simulator(program, native::accelerators({}));
  EXPECT_TRUE(play_batch(simulator, Engine::Interpreter) == watched);
  EXPECT_TRUE(play_batch(simulator, Engine::Jit) == watched);
}

TEST(Questions, MeanWhatTheMeasuresSayInEveryGameAndOnEveryEngine) {
  const Played own = watch_games(asked({})->program());
  std::vector<std::string> texts;
  std::ranges::transform(meanings(), std::back_inserter(texts), &Meaning::first);
  const SharedRules rules = asked(texts);
  const Played answers = watch_games(rules->program());
  ASSERT_EQ(answers.games.size(), kGamesCompared);
  size_t column = 0;
  for (const auto& [text, meaning] : meanings()) {
    for (size_t game = 0; game < kGamesCompared; ++game)
      ASSERT_EQ(answers.games[game][column], meaning(March(own.games[game]))) << text;
    ++column;
  }
  expect_every_engine_to_agree(rules->program(), answers);
}

TEST(Questions, AreSolvedAsPlayingEveryGameFinds) {
  for (const auto& [text, meaning] : meanings()) {
    const SharedRules rules = asked({text});
    const auto enumeration = enumerate(rules->program(), 1'000'000);
    EXPECT_TRUE(enumeration && solver_agrees(rules->program(), *enumeration)) << text;
  }
}

TEST(Questions, AreAboutEachSubjectOrTurnIfTheyNameNone) {
  std::vector<std::string> titles;
  for (const GameColumn& column :
       game_columns(asked({"arrival is 1", "stay of Unit", "points > 1", "length"})->program())) {
    titles.push_back(column.title);
  }
  EXPECT_THAT(titles,
              ::testing::ElementsAre("arrival is 1 of 1st Guards", "arrival is 1 of Lancers",
                                     "stay of Unit of 1st Guards", "stay of Unit of Lancers",
                                     "points > 1, turn 1", "points > 1, turn 2",
                                     "points > 1, turn 3", "points > 1, turn 4", "length"));
}

TEST(Questions, RecordWhatRandomRulesMeasure) {
  int32_t compared = 0;
  for (uint32_t seed = 1; seed <= 25; ++seed) {
    const std::string text = random_rules(seed);
    const SharedRules plain = asked({}, "", text);
    const Played own = watch_games(plain->program());
    const std::vector<GameColumn> columns = game_columns(plain->program());
    std::vector<std::string> asks;
    std::vector<size_t> wanted;
    for (size_t at = 0; at < columns.size() && !own.fault; ++at) {
      const ir::Measure& measure = plain->program().measures[columns[at].measure];
      const std::string name =
          measure.name + (columns[at].subject ? " of \"" + *columns[at].subject + "\"" : "");
      if (measure.timing == ir::Measure::Timing::AtEnd) continue;
      asks.push_back(columns[at].turn > 0 ? fmt::format("{} on turn {}", name, columns[at].turn)
                                          : name + " + 0");
      wanted.push_back(at);
    }
    if (asks.empty()) continue;
    SCOPED_TRACE(text);
    const SharedRules rules = asked(asks, "", text);
    const Played answers = watch_games(rules->program());
    for (size_t game = 0; game < own.games.size(); ++game) {
      for (size_t at = 0; at < asks.size(); ++at)
        ASSERT_EQ(answers.games.at(game)[at], own.games[game][wanted[at]]) << asks[at];
    }
    expect_every_engine_to_agree(rules->program(), answers);
    ++compared;
  }
  EXPECT_GT(compared, 10);
}

mpq_class chance_of_yes(const CompiledRules& rules) {
  const Results results = solve_rules(rules, {.fractions = true}).results;
  const Outcome last = results.distributions.at(0).outcomes.back();
  return last.value == 1 ? last.fraction.value_or(-1) : 0;
}

TEST(Questions, CanBeGivenAMeasureOrATime) {
  for (const char* given : {"arrival of A is at most 2", "A.here by 11 AM", "A.here by turn 2"})
    EXPECT_EQ(chance_of_yes(*asked({"arrival of A is 1"}, given)), mpq_class(3, 5)) << given;
  // The measure of this name is always even.
  EXPECT_EQ(chance_of_yes(*asked({"score + 0 is 1"}, "score is 1")), 1);
}

TEST(Questions, AboutThreeForcesTogetherNeedFewPositions) {
  const SharedRules rules = compiled(
      {.ruleset = "cwb/gettysburg",
       .asks = {"arrival of Meade <= 30 and arrival of Sykes <= 40 and arrival of Sickles <= 50",
                "arrival of Meade < arrival of Sykes and arrival of Sykes < arrival of Sickles",
                "max(arrival of Meade, arrival of Sykes, arrival of Sickles)",
                "count(Force where arrival is at most 10)",
                "any Force of Union where arrival is never",
                "count(Force of Union where status is arrived) at 6 PM"}});
  EXPECT_THAT(solve_rules(*rules, {.most_states = 20'000}).obstacles, ::testing::IsEmpty());
}

TEST(Questions, AboutATotalOnOneTurnAgreeWithTheTotalOfEachTurn) {
  const std::string total = "count(Force where status is arrived and turn > 2)";
  const SharedRules rules = compiled(
      {.ruleset = "cwb/seven_pines", .asks = {total + " on turn 4", total + " each turn"}});
  const Results results = solve_rules(*rules, {}).results;
  EXPECT_NEAR(results.distributions[0].mean().value_or(-1),
              results.distributions[4].mean().value_or(0), 1e-9);
  const Played played = watch_games(rules->program());
  for (const std::vector<int32_t>& game : played.games) EXPECT_EQ(game[0], game[4]);
  expect_every_engine_to_agree(rules->program(), played);
}

TEST(Questions, WithNoRulesetRollDiceThatTheConditionShares) {
  const auto chance = [](const std::string& ask, const std::string& given = "") {
    return chance_of_yes(*compiled({.given = given, .asks = {ask}}));
  };
  EXPECT_EQ(chance("2d6 is 8 or more"), mpq_class(5, 12));
  EXPECT_EQ(chance("d6 > d6"), mpq_class(5, 12));
  EXPECT_EQ(chance("2d6 is 12", "2d6 is 8 or more"), mpq_class(1, 15));
  EXPECT_EQ(chance("count(2d6 where it is 6) is 2", "any 2d6 where it is 6"), mpq_class(1, 11));
  EXPECT_EQ(chance("count(7d6 where it is 6) is 0", "no 7d6 where it is over 3"), 1);
  const auto refusal = [&](const std::string& ask, const std::string& given) {
    return complaint<std::runtime_error>([&] { chance(ask, given); });
  };
  EXPECT_THAT(refusal("2d6 is 7", "d6 is 3"), HasSubstr("No question rolls d6"));
  EXPECT_THAT(refusal("d6 > d6", "d6 is 3"), HasSubstr("could be either throw"));
  for (const char* ask : {"d6 except 6 is 1", "d6 rerolling 1 once is 1"})
    EXPECT_THAT(refusal(ask, "d6 is 3"), HasSubstr("Spell the whole throw the same way"));
  EXPECT_THAT(refusal("first turn when d6 is 6", ""), HasSubstr("no turns to ask about"));
  EXPECT_THAT(refusal("arrival of Meade", ""), HasSubstr("No ruleset is named"));
}

TEST(Questions, ThatMakeNoSenseAreRefusedAtThePlace) {
  const auto refusal = [](const std::string& ask, const std::string& given = "") {
    return complaint<std::runtime_error>([&] { asked({ask}, given); });
  };
  EXPECT_THAT(refusal("arival of A"),
              HasSubstr("--ask:1:1: error: There is no measure 'arival'. Did you mean 'arrival'?"));
  EXPECT_THAT(refusal("lenght > 2"), HasSubstr("Did you mean 'length'?"));
  EXPECT_THAT(refusal("length of A"), HasSubstr("measures the whole game"));
  EXPECT_THAT(refusal("arrival of Red"), HasSubstr("--ask:1:12: error: The subject of 'arrival'"));
  EXPECT_THAT(refusal("points on turn 5"), HasSubstr("1:16: error: The turns run from 1 to 4."));
  EXPECT_THAT(refusal("points at 9 AM"), HasSubstr("the turns run from 10:00 AM"));
  EXPECT_THAT(refusal("d6"), HasSubstr("cannot roll dice"));
  EXPECT_THAT(refusal(""), HasSubstr("This needs one value."));
  EXPECT_THAT(refusal("length", "arrival is 1"), HasSubstr("as in 'arrival of A'"));
  EXPECT_THAT(refusal("length", "points > 1"), HasSubstr("as in 'points on turn 1'"));
}

TEST(Questions, FromAPositionKnowWhatHasHappened) {
  Session session(asked({}), {}, true);
  session.advance(Session::Until::End);
  // A comes on turn 1, and leaves when B comes on turn 2.
  for (const char* roll : {"1", "2", "2", "1"}) {
    session.answer(roll);
    if (!session.question()) session.advance(Session::Until::End);
  }
  for (const char* ask : {"arrival of A is 1", "arrival of B - arrival of A is 1",
                          "A.here by 10 AM", "points on turn 1 is 1", "first turn when A.here",
                          "count of turns when A.here and turn < 3"}) {
    const SharedRules rules = rules_from_here(session, {}, {.asks = {ask}}, 1);
    EXPECT_EQ(chance_of_yes(*rules), 1) << ask;
    EXPECT_EQ(simulate_to_the_end(*rules, {.games = 50}, {}).distributions[0].chance_of(1), 1)
        << ask;
  }
  const SharedRules given = rules_from_here(session, {}, {.given = "arrival of A is 1"}, 1);
  EXPECT_EQ(solve_rules(*given, {}).results.given.value_or(Chance{}).value, 1);
}

TEST(Questions, FromAPositionGiveNoSecretAway) {
  constexpr const char* kHidden = R"(sides Red, Blue
play 3 turns
each Side has ready = no, known only to this side
rule preparing { for player in Side { secretly for player { if d2 is 1 { player.ready = yes } } } }
measure readiness of Side = first turn when ready
)";
  const SharedRules rules = asked({}, "", kHidden);
  const Request more{.asks = {"readiness of Red is 1", "readiness of Blue is 1"}};
  std::vector<std::string> seen;
  for (const char* blues_roll : {"1", "2"}) {
    Session session(rules, {}, true);
    session.advance(Session::Until::End);
    session.answer("1");
    session.answer(blues_roll);
    const SharedRules ahead = rules_from_here(session, 0, more, 1);
    const Results results = simulate_to_the_end(*ahead, {.games = 50}, {});
    ASSERT_EQ(results.distributions.size(), 1U);
    EXPECT_EQ(results.distributions[0].chance_of(1), 1);
    seen.push_back(results_as_json(results) + ahead->resumption().digest);
    EXPECT_EQ(complaint<Mistake>(
                  [&] { rules_from_here(session, 0, {.given = "readiness of Blue is 1"}, 1); }),
              "The condition rests on a secret of another side.");
    // It divides by zero in only one of the two games.
    const std::string risky = "6 / (if Blue.ready then 0 else 1) rounded down";
    for (const std::string& ask : {risky + " each turn", risky + " on turn 1"}) {
      EXPECT_EQ(complaint<Mistake>([&] { rules_from_here(session, 0, {.asks = {ask}}, 1); }),
                "A question rests on a secret of another side.");
    }
  }
  EXPECT_EQ(seen[0], seen[1]);
}

}  // namespace
}  // namespace muster::testing::questions
