#include "tests/support/random_rosters.h"

#include <fmt/format.h>

#include <array>
#include <random>
#include <vector>

namespace muster::testing {
namespace {

/// They lie around the edges of a byte and a word of planes.
constexpr std::array kRosterSizes{3, 7, 8, 9, 16, 17, 24, 31, 32, 33, 40, 64, 65, 70, 129, 140};

constexpr const char* kRosterDeclarations = R"(
sides Red, Blue
kind Unit {
  side: Side
  size: 1 to 3
  step: -2 to 4 = 2
  mark: optional 1 to 200
  far: 900 to 1300 = 1000
  ready = no
  status: one of (waiting, due, gone) = waiting
}
track score: 0 to 9 = 0
track flag = no
track target: optional Unit
each side has points: -999 to 999 = 0
deck pack { black: 9, green: 2, red: 1 }, when empty shuffle in discards
each side has hand: cards of pack
table luck by rank, rolling 2d6
| rank | bad | fair | good |
| 1    | 2   | 3-7  | 8-12 |
| 2    | 2-4 | 5-12 | -    |
| 3    | -   | 2-10 | 11+  |
measure step of Unit = step
measure status of Unit = status
measure score = score
measure reds of Side = count(hand where it is red)
measure points of Side = points
)";

/// Each sign in a pattern is replaced: ? by a condition on the unit `u`, ! by statements on it, $
/// by a list of units, ~ by a side, ^ by a status and % by a digit.
class RosterGenerator {
 public:
  explicit RosterGenerator(uint32_t seed) : random_(seed) {}

  std::string write() {
    const bool has_player_turns = below(2) == 0;
    std::string text =
        fmt::format("phases{}: early, late\nplay {} turns\n{}",
                    has_player_turns ? " for each side" : "", 2 + below(7), kRosterDeclarations);
    text += roster();
    for (const char* measure :
         {"mark of Unit = mark", "far of Unit = far", "ready of Unit = ready", "target = target",
          "leaving of Unit = first turn when status is gone", "flagged = first turn when flag",
          "idle of Unit = count of turns when not ready", "left = count($) each turn",
          "all_gone of Side = first turn when no Unit of it where status is waiting"}) {
      if (below(2) == 0) text += expand(fmt::format("measure {}\n", measure));
    }
    if (below(3) == 0) text += expand("rule scattering in setup {\nfor u in Unit {\n!}\n}\n");
    if (has_player_turns) sides_ = {"this side", "this side", "Red"};
    for (const char* phase : {"early", "late"}) {
      text += fmt::format("rule in_{0} in {0} {{\n", phase);
      for (uint32_t left = 1 + below(3); left > 0; --left) text += loop() + "\n";
      text += "}\n";
    }
    return text;
  }

 private:
  uint32_t below(size_t count) { return random_() % count; }
  std::string one_of(const std::vector<std::string_view>& patterns) {
    return expand(patterns[below(patterns.size())]);
  }

  std::string roster() {
    const uint32_t units = kRosterSizes.at(below(kRosterSizes.size()));
    const uint32_t reds = below(3) == 0 ? 0 : 1 + below(units - 1);
    std::string text = "roster Unit\n| id | side | size | step | status |\n";
    for (uint32_t unit = 0; unit < units; ++unit) {
      const bool is_red = reds == 0 ? unit % 3 == 0 : unit < reds;
      text += fmt::format("| U{} | {} | {} | {} | {} |\n", unit, is_red ? "Red" : "Blue",
                          1 + below(3), below(5), below(8) == 0 ? "due" : "waiting");
    }
    return text;
  }

  std::string loop() {
    if (below(2) == 0) return expand("for u in $ {\n!}");
    return one_of(
        {"for u in random $ {\n!}",
         "for u in random 2 $ {\n!}",
         "for u in first $ {\n!}",
         "for u in first 2 $ {\n!}",
         "for u in random $ with highest size {\n!}",
         "for u in first $ with lowest step {\n!}",
         "for u in target {\n!}",
         "if d3 is 1 {\nfor u in $ {\n!}\n}",
         "if no $ {\nfor u in $ {\n!}\n}",
         "repeat d2 times {\nfor u in $ {\n!}\n}",
         "for u in Unit of (if flag then Red else Blue) {\n!}",
         "for u in Unit where it is first Unit where size is u.size {\n!}",
         "target = random $",
         "target = first $",
         "flag = any $",
         "flag = all $ are ^",
         "~.points = count($)",
         "~.points = total step among $",
         "~.points = (highest mark among $) otherwise %",
         "~.points = (lowest step among $) otherwise %",
         "score = d10 - 1",
         "score = min(count(11d6 where it > % - 2), 9)",
         "~.points = count(9d3 where it is not score) + count(8d4 where it is 2)",
         "repeat turn times {\nif d6 > 4 {\nflag = not flag\n}\n}",
         "if flag {\nscore = d6\nU0.step = d4\n} else {\nscore = d6 + 1\nU0.mark = 2d6\n}",
         "if any $ {\ndraw 2 from pack into Red.hand\n} else {\ndraw 2 from pack into Blue.hand\n}",
         "draw 3 from pack into ~.hand\ndiscard all from ~.hand where it is not red",
         "U1.step = d4",
         "if d6 is 1 and any $ {\nend the game\n}"});
  }

  std::string statement() {
    if (depth_ < 3 && below(2) == 0) {
      return one_of(
          {"if ? {\n!}", "if ? {\n!} else {\n!}",
           "roll on luck(u.size) {\nbad: {\n!}\nfair: nothing\ngood: {\n!}\n}",
           "roll on luck(min(max(u.step, 1), 3)) {\nbad: {\n!}\nfair: nothing\ngood: {\n!}\n}"});
    }
    // These depend on the order of the units, or can fault.
    if (below(10) == 0) {
      return one_of({"u.step = U1.step", "score = min(score + 1, 9)", "target = u", "u.step += 1",
                     "u.step -= u.size", "u.far = 900 + 3 * (u.mark otherwise 1)",
                     "U0.ready = not u.ready"});
    }
    return one_of({"u.status = ^", "u.status = ^", "u.status = the next u.status otherwise waiting",
                   "u.step = min(u.step + 1, 4)", "u.step = max(u.step - u.size, -2)",
                   "u.step = d4 - u.size", "u.mark = turn", "u.mark = none", "u.mark = 2d6 + 120",
                   "u.mark = score + 1", "u.far = 1290 + score", "u.far = 900", "u.ready = ?",
                   "u.ready = not u.ready", "flag = yes"});
  }

  std::string part(char sign) {
    switch (sign) {
      case '?':
        return one_of({"u.ready", "flag", "(u.status is ^)", "(u.step < % - 3)", "(u.size is 2)",
                       "(u.mark is none)", "(u.far > 1293)", "(turn > u.size)", "(score > u.step)",
                       "(target is u)", "(u.side.points > %)", "(d6 > u.size)", "(d2 is 1)",
                       "(2d6 >= % + u.step)", "(3d6 is 9 to 11)", "(d1000 > 333)",
                       "(u.ready and d3 is 1)", "(d4 is 1 or d6 > %)"});
      case '$':
        return one_of({"Unit", "Unit of ~", "Unit where status is ^", "Unit of ~ where status is ^",
                       "Unit of ~ where status is waiting", "Unit of ~ where not ready",
                       "Unit where size is 2 and step > 0", "Unit of ~ where mark is none"});
      case '!': {
        ++depth_;
        std::string text = statement() + "\n";
        if (below(3) == 0) text += statement() + "\n";
        --depth_;
        return text;
      }
      case '~': return one_of(sides_);
      case '^': return one_of({"waiting", "waiting", "due", "gone"});
      case '%': return std::to_string(below(10));
      default: return {sign};
    }
  }

  std::string expand(std::string_view pattern) {
    std::string text;
    for (const char sign : pattern) text += part(sign);
    return text;
  }

  std::mt19937 random_;
  std::vector<std::string_view> sides_{"Red", "Blue"};
  int32_t depth_ = 0;
};

}  // namespace

std::string random_rosters(uint32_t seed) { return RosterGenerator(seed).write(); }

}  // namespace muster::testing
