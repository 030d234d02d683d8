#include "tests/support/random_rules.h"

#include <fmt/format.h>

#include <random>
#include <vector>

namespace muster::testing {
namespace {

/// Each sign in a pattern is replaced: # by a number, ? by a condition, @ by a unit, $ by a list of
/// units, % by a digit, ^ by a status, ~ by a side and ! by statements. & names a unit for the rest
/// of the pattern.
using Patterns = std::vector<std::string_view>;

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string write() {
    std::string text = fmt::format(
        "sides Red, Blue\nphases for each side: early, late\nplay {} turns\n", 2 + below(4));
    text += R"(kind Unit {
  side: Side
  size: 0 to 9
  hits: 0 to 9 = 0
  status: one of (waiting, due, gone, lost) = waiting
}
track score: 0 to 9 = 0
track flag = no
deck pack { black: 4, green: 3, red: 2 }, when empty shuffle in discards
each side has hand: cards of pack
table luck by rank, rolling 2d6
| rank | bad | fair | good |
| 1    | 2-4 | 5-8  | 9-12 |
| 2    | 2   | 3-12 | -    |
| 3    | -   | 2-10 | 11+  |
measure score = score
measure hits of Unit = hits
measure leaving of Unit = first turn when status is gone
measure reds of Side = count(hand where it is red) each turn
roster Unit
| id | side | size | status |
)";
    for (uint32_t unit = 0, units = 2 + below(below(4) == 0 ? 30 : 7); unit < units; ++unit) {
      text += fmt::format("| U{} | {}", unit, below(2) == 0 ? "Red" : "Blue") +
              expand(" | % | ^ |\n", 0);
    }
    for (const char* phase : {"setup", "early", "late", "finish"}) {
      text += fmt::format("rule in_{0} in {0} {{\n", phase);
      side_ = phase == std::string("early") || phase == std::string("late") ? "this side" : "Blue";
      text += expand("!}\n", 3);
    }
    return text;
  }

 private:
  uint32_t below(size_t count) { return random_() % count; }

  std::string one_of(const Patterns& simple, const Patterns& nested, int depth) {
    const Patterns& patterns = depth > 0 && below(3) > 0 ? nested : simple;
    return expand(patterns[below(patterns.size())], depth - 1);
  }

  std::string number(int depth) {
    return one_of({"%", "%", "turn", "score", "@.hits", "@.size", "d6", "d4"},
                  {"(# + #)", "(# - #)", "(# * %)", "(# / 3 rounded down)", "max(#, #)",
                   "min(#, #)", "count($)", "(if ? then # else #)", "(total hits among Unit of ~)",
                   "((highest size among $) otherwise 1)", "count(3d6 where it is 5 or more)"},
                  depth);
  }

  std::string condition(int depth) {
    return one_of({"flag", "(@.status is ^)", "(d6 < %)", "(2d6 >= %)", "(turn is 2)",
                   "(~.hand holds 1 red)"},
                  {"(# < #)", "(# is #)", "(? and ?)", "(? or ?)", "(not ?)", "(any $)", "(no $)",
                   "((roll on luck(min(max(#, 1), 3))) is good)"},
                  depth);
  }

  std::string statement(int depth) {
    return one_of({"score = min(max(#, 0), 9)", "@.hits = min(max(#, 0), 9)", "@.status = ^",
                   "@.status = ^", "flag = ?", "@.hits += 1",
                   "draw 1 from pack into ~.hand\ndiscard all from ~.hand where it is not red"},
                  {"if ? {\n!}", "if ? {\n!} else {\n!}", "for & in $ {\n!}",
                   "for & in first $ {\n!}", "for & in random $ {\n!}",
                   "for & in random $ with highest size {\n!}", "repeat 2 times {\n!}",
                   "repeat min(max(#, 0), 3) times {\n!}", "if d20 is 1 and ? {\nend the game\n}",
                   "roll on luck(min(max(#, 1), 3)) {\nbad: {\n!}\nfair: nothing\ngood: {\n!}\n}"},
                  depth);
  }

  std::string part(char sign, int depth) {
    switch (sign) {
      case '#': return number(static_cast<int>(below(3)) + std::min(depth, 0));
      case '?': return condition(static_cast<int>(below(3)) + std::min(depth, 0));
      case '@': return names_[below(2) == 0 ? names_.size() - 1 : below(names_.size())];
      case '$':
        return one_of({"Unit where status is ^", "Unit of ~ where status is ^",
                       "Unit where size > %", "Unit of ~ where hits < %", "Unit of Red"},
                      {}, 0);
      case '%': return std::to_string(below(10));
      case '^': return one_of({"waiting", "waiting", "due", "gone", "lost"}, {}, 0);
      case '~': return side_;
      case '&': return names_.emplace_back(fmt::format("unit{}", names_.size()));
      case '!': return statement(depth) + "\n" + (below(2) == 0 ? statement(depth) + "\n" : "");
      default: return {sign};
    }
  }

  std::string expand(std::string_view pattern, int depth) {
    const size_t names = names_.size();
    std::string text;
    for (const char sign : pattern) text += part(sign, depth);
    names_.resize(names);
    return text;
  }

  std::mt19937 random_;
  std::vector<std::string> names_{"U0", "U1"};
  std::string side_;
};

}  // namespace

std::string random_rules(uint32_t seed) { return Generator(seed).write(); }

}  // namespace muster::testing
