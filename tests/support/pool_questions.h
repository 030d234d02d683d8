// Questions about pools and decks, for the solver's tests and benchmarks.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace muster::testing {

struct PoolQuestion {
  std::string name;
  std::string rules;
  /// Of its one measure.
  std::string mean;
};

/// One turn in which a rule works out `result`.
inline std::string one_result(const std::string& body, const std::string& declarations = "") {
  return fmt::format(
      "play 1 turn\ntrack result: number = 0\nmeasure result = result\n{}\nrule working "
      "{{\n{}\n}}\n",
      declarations, body);
}

/// The deck `fate`, with two cards for each way in which a pair of dice can fall.
inline std::string deck_of_throws() {
  std::string text =
      "kind Card {\nleft: 1 to 6\nright: 1 to 6\ncopies: 0 to 9 = 2\n}\ndeck fate of Card\n"
      "track hand: cards of fate\nroster Card\n| name | left | right |\n";
  for (int number = 0; number < 36; ++number) {
    text += fmt::format("| {0}-{1} | {0} | {1} |\n", (number / 6) + 1, (number % 6) + 1);
  }
  return text;
}

/// Icepool 2.2 gives these means too.
inline std::vector<PoolQuestion> pool_questions() {
  return {{"Hits among 100 dice", one_result("result = count(100d6 where it is 5+)"), "100/3"},
          {"60 dice hit, wound and save",
           one_result("let hits = count(60d6 where it is 3+)\n"
                      "let wounds = count((hits) d6 where it is 4+)\n"
                      "result = count((wounds) d6 where it is under 5)"),
           "40/3"},
          {"The best 5 of 20d10", one_result("result = highest 5 of 20d10"),
           "225952987055867586151/5000000000000000000"},
          {"The largest set in 10d10",
           one_result("let dice = 10d10\n"
                      "for face in 1 to 10 { result = max(result, count(dice where it is face)) }"),
           "274868911/100000000"},
          {"8 cards from 72",
           one_result("repeat 8 times {\nlet card = draw from fate\n"
                      "if card.left + card.right is 12 { result = 1 }\n}",
                      deck_of_throws()),
           "15/71"},
          {"10 against 10 in pairs", "import \"examples/mechanisms/paired_dice.rules\"",
           "7340395068308443285781798760441527888695/12932500439436224970290233607304580694016"}};
}

}  // namespace muster::testing
