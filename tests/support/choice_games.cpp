#include "tests/support/choice_games.h"

#include <array>
#include <random>
#include <span>
#include <string_view>
#include <vector>

namespace muster::testing {
namespace {

constexpr std::string_view kChoiceGameStart = R"(ruleset "Choices"
sides Red, Blue
phases: first_phase, second_phase
play <TURNS> turns
track score: 0 to 9 = <SMALL>
track mood: 0 to 2 = 0
kind Unit {
  side: Side
  hits: 0 to 2 = 0
  ready = no
}
roster Unit
  | id | side |
  | A  | Red  |
  | B  | Red  |
  | C  | <SIDE> |
  | D  | Blue |
deck pack { low: 2, high: 1 }, when empty shuffle in discards
each side has plan: 0 to 1 = 0, known only to this side
each side has hand: cards of pack, known only to this side
action gain(amount: number) { score = max(min(score + amount, 9), 0) }
rule forgetting in finish { for player in Side { player.plan = 0 } }
action hurt(unit: Unit) { unit.hits = min(unit.hits + 1, 2) }
)";

/// A statement, and then its policies. `@` is a number that keeps their names apart.
using Pattern = std::pair<std::string_view, std::string_view>;

constexpr auto kOpenPatterns = std::to_array<Pattern>({
    {"gain(<DIE>)", ""},
    {"mood = <DIE> - 1", ""},
    {"for unit in random Unit { hurt(unit) }", ""},
    {"if <TEST> { gain(<STEP>) }", ""},
    {"gain(count(Unit where ready and hits is at most mood))", ""},
    {"if <SIDE> chooses c@ { score = <DIE> + <SMALL> } else { gain(<STEP>) }", "policy c@: <YES>"},
    {"if <TEST> and (<SIDE> chooses c@) { gain(<DIE> - 2) }", "policy c@: <YES>"},
    {"let r@ = <DIE>\n  if <SIDE> chooses c@ { gain(r@) } else { gain(<DIE>) }",
     "policy c@: r@ is 2"},
    {"gain(<DIE> * (if <SIDE> chooses c@ then 1 else -1) - mood)", "policy c@: <YES>"},
    {"let kept@ = no\n  repeat up to 2 times until kept@ {\n"
     "    if <SIDE> chooses c@ { kept@ = yes } else { score = <DIE> * 2 }\n  }",
     "policy c@: <YES>"},
    {"mood = <SIDE> chooses c@ from 0 to 2\n  gain(if <DIE> is over mood then mood else -1)",
     "policy c@: <PICK>"},
    {"for unit in <SIDE> chooses c@ from Unit where hits is under 2 { hurt(unit) }",
     "policy c@: <PICK>"},
    {"for unit in Red may choose c@ from Unit of Red where not ready {\n    unit.ready = yes\n"
     "    gain(unit.hits - 1)\n  }",
     "policy c@: first where hits is <SMALL>"},
    {"for unit in <SIDE> chooses 2 c@ from Unit of Red { unit.ready = not unit.ready }",
     "policy c@: first"},
    {"for unit in <SIDE> chooses up to (mood + 1) c@ from Unit of Red { hurt(unit) }",
     "policy c@: none"},
    {"for unit in Unit of Red {\n    if <SIDE> chooses c@ { unit.hits = d2 } else { "
     "gain(unit.hits) }\n  }",
     "policy c@: unit.hits is 0"},
    {"let who@ = if d2 is 1 then Red else Blue\n  if who@ chooses c@ { gain(<STEP>) } else { mood "
     "= 2 }",
     "policy c@: <YES>"},
    {"for player in Side { if player chooses c@ { gain(mood - 1) } }", "policy c@: <YES>"},
    {"if <SIDE> chooses c@ {\n    let card = draw from pack\n    gain(if card is high then 3 else "
     "-1)\n  }",
     "policy c@: <YES>"},
    {"gain(count(3d5 where it is over 3))\n  if <SIDE> chooses c@ { score = d2 }",
     "policy c@: <YES>"},
    {"let pool@ = 3d5\n  score = if <SIDE> chooses c@ then 1 else count(pool@ where it is 5)",
     "policy c@: no"},
    {"if score is 3 or more and (<SIDE> chooses c@) { end the game }", "policy c@: <YES>"},
});

constexpr auto kSecretPatterns = std::to_array<Pattern>({
    {"Blue.plan = d2 - 1", ""},
    {"Red.plan = d2 - 1", ""},
    {"Blue.plan = Blue secretly chooses c@ from 0 to 1", "policy c@: <PICK>"},
    {"Red.plan = Red secretly chooses c@ from 0 to 1", "policy c@: <PICK>"},
    {"reveal Blue.plan", ""},
    {"mood = <SIDE> chooses c@ from 0 to 1\n  reveal Blue.plan\n  gain(if mood is Blue.plan then 2 "
     "else <STEP>)",
     "policy c@: first"},
    {"if Red chooses c@ {\n    reveal Blue.plan\n    gain(<SMALL> - 1)\n  }", "policy c@: no"},
    {"reveal Red.plan, Blue.plan\n  gain(Red.plan * <STEP> + Blue.plan * mood)", ""},
    {"if Blue chooses c@ { gain(<STEP>) }", "policy c@: Blue.plan is 1"},
    {"let a@ = Blue secretly chooses c@\n  let b@ = Red secretly chooses e@\n  reveal a@, b@\n"
     "  gain(if a@ is b@ then <STEP> else (if b@ then 2 else 0))",
     "policy c@: <YES>\npolicy e@: no"},
    {"let a@ = Blue secretly chooses c@\n  reveal a@\n  if (Red chooses e@) is a@ { gain(2) }",
     "policy c@: <YES>\npolicy e@: no"},
    {"draw 1 from pack into Blue.hand\n  let bold@ = Red chooses c@\n  reveal Blue.hand\n"
     "  if bold@ { gain(if Blue.hand holds 1 high then <STEP> else 1) }\n  discard all from "
     "Blue.hand",
     "policy c@: yes"},
});

std::vector<std::pair<std::string_view, std::vector<std::string_view>>> fillings() {
  return {
      {"<TURNS>", {"1", "1", "2"}},
      {"<SIDE>", {"Red", "Red", "Blue"}},
      {"<DIE>", {"d2", "d2", "d3"}},
      {"<SMALL>", {"0", "1", "2"}},
      {"<STEP>", {"-2", "-1", "1", "2", "mood"}},
      {"<YES>", {"yes", "no", "d2 is 1", "<TEST>"}},
      {"<PICK>", {"first", "random"}},
      {"<TEST>", {"score is even", "score is over 2", "mood is 1", "turn is 1", "B.hits is 0"}},
      {"<GOAL>",
       {"score", "score", "score is 3 to 5", "score is over mood + 2",
        "first turn when score is over 3", "score + (total hits among Unit of Red)",
        "count(Unit where hits is 1) * 2 - score",
        "score + count(Unit of Red where ready and hits is 1)",
        "count(Unit of Red where hits is 2)"}},
  };
}

class ChoiceGameWriter {
 public:
  explicit ChoiceGameWriter(uint64_t seed) : random_(seed) {}

  ChoiceGame write(bool has_secrets) {
    std::string text(kChoiceGameStart);
    const uint64_t rules = 2 + (random_() % 3);
    for (uint64_t number = 0; number < rules; ++number) {
      const auto [statement, policies] = has_secrets && random_() % 4 != 0
                                             ? one_of<Pattern>(kSecretPatterns)
                                             : one_of<Pattern>(kOpenPatterns);
      std::string rule = "rule part@ in ";
      rule.append(number < 2 ? "first_phase" : "second_phase").append(" {\n  ");
      rule.append(statement).append("\n}\n").append(policies).append("\n");
      for (size_t at = rule.find('@'); at != std::string::npos; at = rule.find('@'))
        rule.replace(at, 1, "_" + std::to_string(number));
      text += rule;
    }
    return {filled(text), filled("<GOAL>")};
  }

 private:
  template <class Item>
  Item one_of(std::span<const Item> items) {
    return items[random_() % items.size()];
  }

  std::string filled(std::string text) {
    for (const auto& [gap, words] : fillings()) {
      for (size_t at = text.find(gap); at != std::string::npos; at = text.find(gap))
        text.replace(at, gap.size(), one_of<std::string_view>(words));
    }
    return text;
  }

  std::mt19937_64 random_;
};

}  // namespace

ChoiceGame random_choice_game(uint64_t seed, bool has_secrets) {
  return ChoiceGameWriter(seed).write(has_secrets);
}

}  // namespace muster::testing
