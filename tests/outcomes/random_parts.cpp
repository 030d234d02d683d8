#include "tests/outcomes/random_parts.h"

#include <fmt/format.h>

#include <random>
#include <string_view>

namespace muster::testing {
namespace {

constexpr const char* kPartsDeclarations = R"(
kind Unit {
  side: Side
  size: 1 to 2
  step: 0 to 2 = 0
  done = no
}
track wet = no
track wind: 0 to 2 = 0
track score: 0 to 99 = 0
each side has ready = no
event alarm
deck chits { 0 to 1: 2 }, when empty shuffle in discards
measure done of Unit = first turn when done
)";

/// Each sign in a phrase is replaced: ? by a condition on what is shared, ! by what a unit does,
/// and % by 1 or 2.
class PartsWriter {
 public:
  explicit PartsWriter(uint32_t seed) : random_(seed) {}

  RandomParts write() {
    RandomParts parts;
    parts.rules = one_of({"play 1 turn\n", "play 2 turns\n", "play 2 turns\n", "play 3 turns\n"});
    parts.rules += fmt::format("sides Red, Blue\nphases: early, late\n{}", kPartsDeclarations);
    for (uint32_t unit = 0, units = 3 + (random_() % 4 / 3); unit < units; ++unit) {
      parts.rules += fmt::format("Unit U{} {{ ", unit);
      parts.rules += one_of({"side = Red, size = % }\n", "side = Blue, size = % }\n"});
    }
    parts.rules += shared_cause("before");
    parts.rules += units_rule();
    parts.rules += shared_cause("after");
    parts.rules += onlooker();
    for (const char* name : {"first_more", "second_more"})
      parts.rules += fmt::format("measure {} {}\n", name, measure());
    parts.asks.push_back(question());
    parts.asks.push_back(one_of({"done of U1", "first turn when all Unit are done", "wind",
                                 "total step among Unit each turn", "U2.step on turn 1"}));
    if (random_() % 2 == 0) parts.given = question();
    return parts;
  }

 private:
  std::string one_of(std::initializer_list<std::string_view> phrases) {
    std::string text;
    for (const char sign : phrases.begin()[random_() % phrases.size()]) {
      switch (sign) {
        case '?': text += condition(); break;
        case '!': text += deed(); break;
        case '%': text += one_of({"1", "2"}); break;
        default: text += sign;
      }
    }
    return text;
  }

  std::string condition() {
    return one_of(
        {"wet", "(not wet)", "(wind >= %)", "Red.ready", "(turn is %)", "(wet or wind is 0)"});
  }

  std::string deed() {
    return one_of({"if d2 is 1 { u.done = yes }", "if d3 <= u.size { u.done = yes }",
                   "if d2 + wind > u.size { u.done = yes }",
                   "if u.side.ready and d2 is 1 { u.done = yes }",
                   "if ? { u.step = min(u.step + d2, 2) } else { u.done = d3 is 1 }",
                   "u.step = min(u.step + d2 - 1, 2)\nif u.step is % and ? { u.done = yes }",
                   "if ? and d3 is 1 { u.done = yes }"});
  }

  std::string shared_cause(std::string_view name) {
    const std::string phase = one_of({"setup", "early", "early", "late"});
    const std::string body =
        one_of({"nothing", "if d3 is 1 { wet = yes }", "wet = d2 is 1", "wind = d2",
                "wind = draw from chits",
                "if d2 is 1 { wind = min(wind + 1, 2) }\nif wind is 2 { wet = yes }",
                "for s in Side { if d2 is 1 { s.ready = yes } }", "if d2 is 1 { report alarm }"});
    return fmt::format("rule {}_units in {} {{\n{}\n}}\n", name, phase, body);
  }

  std::string units_rule() {
    const std::string phase = one_of({"early", "late"});
    const std::string body = one_of(
        {"for u in Unit where not done {\n!\n}", "for u in Unit where not done {\n!\n}",
         "for u in Unit {\n!\n}", "if ? {\nfor u in Unit where not done {\n!\n}\n}",
         "if d2 is 1 {\nfor u in Unit where not done {\n!\n}\n}",
         "let luck = d2\nfor u in Unit where size >= luck {\n!\n}",
         "wet = d2 is 1\nfor u in Unit where not done {\n!\n}\nwet = not wet",
         "for s in Side {\nlet luck = d2\nfor u in Unit of s where size >= luck {\n!\n}\n}",
         "for u in Unit where not done {\n!\nif u.done and u.size is 2 { wet = yes }\n}",
         "for u in Unit where not done {\n!\nif u.done { score += u.size }\n}",
         "for s in Side {\nfor u in random Unit of s where not done {\n!\n}\n}",
         "for s in Side {\nlet some = random 2 Unit of s\nif ? {\nfor u in some {\n!\n}\n}\n}",
         "for u in random Unit of Red where not done {\n!\n}\nfor u in Unit of Blue {\n!\n}"});
    return fmt::format("rule moving in {} {{\n{}\n}}\n", phase, body) +
           one_of({"", "", "", "start moving after alarm or on turn 2\n",
                   "stop moving 1 turn after when wet\n",
                   "assume alarm, each turn, with chance 1 in 3\nstart moving after alarm\n"});
  }

  std::string onlooker() {
    return one_of({"", "", "rule counting in late {\nscore += count(Unit where done)\n}\n",
                   "rule counting in early {\nif U0.done and U1.done and ? { score += turn }\n}\n",
                   "rule counting in finish {\nscore = total step among Unit\n}\n",
                   "rule ending in late {\nif d3 is 1 { end the game }\n}\n",
                   "rule ending in early {\nif wet { end the game at once }\n}\n",
                   "rule ending in late {\nif U0.done { end the game }\n}\n"});
  }

  std::string measure() {
    return one_of({"= score", "= score each turn", "of Unit = step", "of Unit = step each turn",
                   "= count(Unit where done)", "= count(Unit where done) each turn",
                   "= first turn when any Unit where done", "= first turn when ?", "= wind",
                   "= turn", "of Side = count(Unit where done and step > 0)",
                   "= count of turns when U0.done and not U1.done"});
  }

  std::string question() {
    return one_of({"done of U0 is at most %", "done of U0 < done of U1", "U1.done by turn 1", "?",
                   "count(Unit where step > 0) >= %", "(U0.done and ?) by turn 1", "score > 0"});
  }

  std::mt19937 random_;
};

}  // namespace

RandomParts random_parts(uint32_t seed) { return PartsWriter(seed).write(); }

}  // namespace muster::testing
