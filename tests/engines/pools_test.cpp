// Pools and decks that are far too large for brute force. The limit on positions shows that each is
// taken by its counts.
#include <gmock/gmock.h>

#include "runtime/solver/odds.h"
#include "tests/support/pool_questions.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint64_t kFewPositions = 20'000;

/// Of the first measure. It throws unless everything is solved.
mpq_class mean_within(const std::string& text, uint64_t most_states = kFewPositions) {
  const Rules rules = Rules::from_text(text);
  const Odds odds = solve(rules.program(), {.fractions = true, .most_states = most_states});
  if (odds.fault || !odds.unsolved.empty()) throw std::runtime_error("not solved:\n" + text);
  mpq_class mean;
  for (const auto& [value, chance] : odds.of(0, 0).at(0)) mean += value * chance.fraction.value();

  const Odds rounded = solve(rules.program(), {.most_states = most_states});
  for (const auto& [value, chance] : odds.of(0, 0).at(0)) {
    EXPECT_NEAR(rounded.of(0, 0).at(0).at(value).value, chance.value, chance.value * 1e-11) << text;
  }
  return mean;
}

constexpr const char* kPack = "deck pack { 1 to 13: 4 }\ntrack hand: cards of pack\n";

TEST(Pools, GiveTheMeansThatAnotherSolverDoes) {
  for (const PoolQuestion& question : pool_questions()) {
    EXPECT_EQ(mean_within(question.rules), mpq_class(question.mean)) << question.name;
  }
}

TEST(Pools, AreRecognisedHoweverTheyAreSpelt) {
  for (const char* body : {
           "result = count(90d6 where it is 5+)",
           "result = count((90) d6 where it is over 4)",
           "repeat 90 times { if d6 is 5+ { result += 1 } }",
           "let hits = 0\nfor die in 90d6 { if die is 5+ { hits += 1 } }\nresult = hits",
           "let dice = 90d6\nresult = count(dice where it is 5) + count(dice where it is 6)",
           "let dice = (90) d6\nresult = count(dice) - count(dice where it is under 5)",
           "let hits = 90d6 where it is 3+\nresult = count(hits) - count(hits where it is 3 to 4)",
           R"(let dice = 90d6
              for die in dice where it is 4+ { if d2 is 1 { result += 1 } }
              result += count(dice where it is 1 and d2 is 1))",
           "result = count(highest 90 of 90d6 where it is 5+)",
       }) {
    EXPECT_EQ(mean_within(one_result(body)), 30) << body;
  }
}

TEST(Pools, KeepTheOrderOfTheirDiceForTheOneReadingThatNeedsIt) {
  EXPECT_EQ(mean_within(one_result("let dice = 60d6\nresult = count(dice where it is dice.first)")),
            mpq_class(65, 6));
  // There are 2 sixes on average, and 1 - 1/2^12 evens before the first odd die.
  EXPECT_EQ(mean_within(one_result("let dice = 12d6\nfor die in dice {\n"
                                   "if die is odd { leave the loop }\nresult += 1\n}\n"
                                   "result += count(dice where it is 6)")),
            mpq_class((3 * 4096) - 1, 4096));
}

TEST(Pools, DoNotTieTheUnitsThatThrowThem) {
  EXPECT_EQ(mean_within("play 2 turns\nkind Unit { score: 0 to 99 = 0 }\n"
                        "roster Unit\n| name | quantity |\n| Foot | 40 |\n"
                        "rule fighting { for unit in Unit { unit.score += highest 3 of 4d6 } }\n"
                        "measure score = total score among Unit"),
            mpq_class(15869, 1296) * 80);
}

TEST(Pools, OfTwoStacksThatFireAtEachOtherForTwelveTurnsAreSolved) {
  EXPECT_NEAR(mean_within(R"(
    play 12 turns
    track red: 0 to 20 = 20
    track blue: 0 to 20 = 18
    rule firing {
      let by_red = count((red) d6 where it is 6)
      let by_blue = count((blue) d6 where it is 6)
      red = max(red - by_blue, 0)
      blue = max(blue - by_red, 0)
    }
    measure holds = blue is 0)")
                  .get_d(),
              0.6679010046898, 1e-15);
}

TEST(Pools, ShowTheValueAtWhichAGameWouldStop) {
  const Rules rules = Rules::from_text(
      "play 1 turn\ntrack hits: 0 to 2 = 0\nmeasure hits = hits\n"
      "rule firing { repeat 9 times { if d6 is under 7 and d2 is 1 { hits += 1 } } }");
  EXPECT_THAT(solve(rules.program(), {}).fault.value().message, ::testing::HasSubstr("not 3."));
}

TEST(Pools, ThatAddToTwoTracksOverSeveralTurnsMergeDieByDie) {
  EXPECT_EQ(mean_within("play 4 turns\ntrack a = 0\ntrack b = 0\nmeasure lead = a - b\n"
                        "rule scoring { repeat 8 times {\na += d6\nb += d4\n} }",
                        10 * kFewPositions),
            32);
}

TEST(Pools, WhoseFractionsWouldFillTheMemoryAreRefused) {
  const Rules rules =
      Rules::from_text(one_result("repeat 10000 times { if 60d6 is over 210 { result += 1 } }"));
  EXPECT_THAT(solve(rules.program(), {.fractions = true}).unsolved,
              ::testing::Not(::testing::IsEmpty()));
}

TEST(Decks, AreDealtBeforeTheLoopThatFollowsWhateverComesBefore) {
  std::string rules = "kind Unit { seen: 0 to 9 = 0 }\nUnit A {}\nUnit B {}\ntrack idle = 0\n";
  for (int32_t loops = 0; loops < 12; ++loops) {
    rules += fmt::format("rule idling{} in setup {{ for unit in Unit {{ idle = d2 }} }}\n", loops);
    EXPECT_EQ(mean_within(one_result("draw 4 from pack into hand\n"
                                     "for unit in Unit { unit.seen = count(hand where it is 1) }\n"
                                     "result = A.seen + B.seen",
                                     rules + kPack)),
              mpq_class(8, 13));
  }
}

TEST(Decks, ThatFaultInTheLastDealHaveNoOdds) {
  const Rules rules = Rules::from_text(R"(
    play 2 turns
    deck chits { 0 to 3: 3 }
    track sum: number = 0
    measure length = turn
    rule dealing on turn 2 { repeat 4 times { sum += 12 / (draw from chits) rounded down } })");
  EXPECT_THAT(solve(rules.program(), {}).fault.value().message,
              ::testing::HasSubstr("divides by 0"));
}

TEST(Decks, OfAMillionCardsAreDealtByTheThousand) {
  const Rules rules = Rules::from_text(
      one_result("draw 3000 from bag into hand\nresult = count(hand where it is red)",
                 "deck bag { red: 500000, black: 500000 }\ntrack hand: cards of bag"));
  const Odds odds = solve(rules.program(), {});
  double mean = 0;
  for (const auto& [value, chance] : odds.of(0, 0).at(0)) mean += value * chance.value;
  EXPECT_NEAR(mean, 1500, 1e-9);
}

TEST(Decks, AreDealtATypeAtATime) {
  EXPECT_EQ(
      mean_within(one_result("draw 20 from fate into hand\nresult = total left + right among hand",
                             deck_of_throws())),
      140);
  EXPECT_EQ(mean_within(one_result("repeat 26 times { result += draw from pack }", kPack)), 182);
  EXPECT_EQ(mean_within(one_result("draw 13 from pack into hand\nfor rank in 1 to 13 {\n"
                                   "result = max(result, count(hand where it is rank))\n}",
                                   kPack)),
            mpq_class("100193002348/39688347475"));
}

TEST(Decks, HaveOneTypeForTheCardsThatAMeasureDoesNotTellApart) {
  const std::string rules = R"(
    play 4 turns
    kind Card { turned: 0 to 4 = 0 }
    Card Night {}
    Card Guards {}
    roster Card
      | name | quantity |
      | Line | 28       |
    deck orders of Card
    rule turning {
      repeat 30 times {
        let card = draw from orders
        if card is Night { leave the loop }
        card.turned += 1
      }
      shuffle orders.discards into orders
    }
    measure idle = Guards.turned is 0)";
  EXPECT_EQ(mean_within(rules), mpq_class(1, 16));
}

}  // namespace
}  // namespace muster::testing
