#include "tests/support/random_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace muster::testing {
namespace {

/// Each sign in the text is replaced: # by a number, ? by a condition, ! by statements, @ by a
/// unit, $ by a list of units, ~ by a side, ^ by a status, % by a digit and ` by a larger number. &
/// names a unit for the rest of the pattern, and ; is any unit but that one.
struct RulePattern {
  std::string_view text;
  /// How many ways its own dice and cards can fall, and how often it can run its parts.
  double outcomes = 1;
  double runs = 1;
};
using RulePatterns = std::vector<RulePattern>;

/// They lie around the edges of what a byte and a word can hold.
constexpr std::array kLargerNumbers{10,  36,  64,  100, 126,  127,  128,
                                    129, 254, 255, 256, 1000, 46341};
constexpr std::array kBounds{std::pair(0, 9),      std::pair(-127, 127),      std::pair(-128, 100),
                             std::pair(0, 254),    std::pair(0, 255),         std::pair(100, 300),
                             std::pair(-300, -99), std::pair(-99'999, 99'999)};

constexpr const char* kDeclarations = R"(
kind Post { side: Side
  height: 0 to 300 }
Post Hill { side = Red, height = 200 }
Post Ford { side = Blue, height = 1 }
kind Unit {
  side: Side
  size: 0 to 9
  post: Post
  hits: 0 to 9 = 0
  mark: optional 1 to 200
  status: one of (waiting, due, gone, lost) = waiting
}
track score: 0 to 9 = 0
track flag = no
track target: optional Unit
each side has points: 0 to 99 = 0
each side has hand: cards of pack
event alarm (subject who: Side, level: 0 to 9)
fact dry = yes
dice odd = 1, 1, 4
table luck by rank, rolling 2d3
| rank | bad | fair | good |
| 1    | 2-3 | 4    | 5-6  |
| 2    | 2   | 3-6  | -    |
| 3    | -   | 2-5  | 6+   |
table test by rank, needing d4
| rank | score |
| 1    | 4+    |
| 2    | auto  |
| 3    | 2+    |
table scale by n
| n      | worth |
| under 0 | -5    |
| 0-2    | 130   |
| 3      | 1     |
| 4-127  | 7     |
| 128+   | 0     |
table combat by odds, rolling d2
  | Die | 1:2- | 1:1 | 3:2 | >3:1 |
  | 1   | 0    | 1   | 2   | 5    |
  | 2   | 1    | 3   | 4   | 200  |
deck chits for each side { -1: 1, 2 to 3: 1 }, when empty shuffle in discards

policy press: score is under 5
policy leader: first with highest hits
)";

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed), is_small_(seed % 10 != 0) {}

  std::string write() {
    const uint32_t turns = 1 + below(is_small_ ? 3 : 6);
    const bool has_player_turns = below(2) == 0;
    units_ = 2 + below(is_small_ ? 3 : 1 + (below(4) == 0 ? 80 : 7));
    bounds_ = kBounds.at(below(kBounds.size()));
    std::string text = fmt::format(
        "sides Red, Blue\nphases{}: early, late\nplay {} turns\n{}"
        "track wide: {} to {} = {}\n"
        "deck pack {{ black: {}, green: 2, red: 1 }}, when empty {}\n",
        has_player_turns ? " for each side" : "", turns, kDeclarations, bounds_.first,
        bounds_.second, bounds_.second, below(2) == 0 ? 3 : 1 + below(90),
        below(2) == 0 ? "shuffle in discards" : "draw nothing");
    text += roster() + measures() + probe();

    side_ = "who";
    in_handler_ = true;
    text += expand("rule alarmed when alarm {\n!}\n", 1);
    in_handler_ = false;
    bits_left_ = is_small_ ? kMostBits : INFINITY;
    runs_ = turns;
    side_ = "Red";
    text += one_of({{""},
                    {"assume alarm (who = ~, level = %), each turn, with chance 1 in 3\n", 3},
                    {"assume dry = no, on turn 1, in late, with chance 1 in 2\n", 4}},
                   {}, 0);
    text += one_of({{""},
                    {""},
                    {"start in_late after anyone is alarm where level is over %\n"},
                    {"stop in_early 1 turn after when score is over %\n"}},
                   {}, 0);
    text += expand("rule scattering in setup {\nscore = min(d3 * %, 9)\n@.hits = d2 + 3\n}\n", 0);
    // The first rule to be written has the most chance to spend.
    const std::array<std::string, 4> phases{"setup", "early", "late", "finish"};
    for (uint32_t first = below(4), at = first; at < first + 4; ++at) {
      in_turn_ = at % 4 == 1 || at % 4 == 2;
      runs_ = in_turn_ ? turns * (has_player_turns ? 2 : 1) : 1;
      side_ = in_turn_ && has_player_turns ? "this side" : "Blue";
      text += fmt::format("rule in_{0} in {0} {{\n", phases.at(at % 4)) +
              expand(below(4) == 0 ? "!!}\n" : "!}\n", 2);
    }
    return text;
  }

 private:
  /// Of chance in a whole game of a small ruleset, if every condition held, after the scattering.
  static constexpr double kMostBits = 14;

  uint32_t below(size_t count) { return random_() % count; }

  std::string roster() {
    std::string text = "roster Unit\n| id | side | post | size | status |\n";
    // Units that are alike, and that no rule names, can be lumped by the solver.
    const bool are_alike = below(3) == 0;
    for (uint32_t unit = 0; unit < units_; ++unit) {
      text += fmt::format("| U{} | ", unit);
      text += are_alike && unit > 0 ? "Red | Hill | 2 | waiting |\n"
                                    : one_of({{"Red | Hill | % | ^ |\n"},
                                              {"Red | Ford | % | ^ |\n"},
                                              {"Blue | Ford | % | ^ |\n"}},
                                             {}, 0);
    }
    if (are_alike) names_ = {"U0"};
    has_room_ = below(5) == 0;
    units_ += has_room_ ? 1 : 0;
    return text + (has_room_ ? "room for 1 more Unit\n" : "");
  }

  /// State that no measure reads is there for the optimiser to remove.
  std::string measures() {
    std::string text = "measure score = score\n";
    side_ = "Red";
    for (const char* measure :
         {"wide = wide each turn", "hits of Unit = hits", "mark of Unit = mark", "target = target",
          "status of Unit = status", "points of Side = points", "flagged = first turn when flag",
          "leaving of Unit = first turn when status is gone", "sum = total hits among Unit",
          "reds of Side = count(hand where it is red) each turn", "odd_one = #",
          "hits of Side = count of turns when points > %", "idle = count of turns when ?",
          "moment = first turn when ?"}) {
      if (below(3) > 0) text += expand(fmt::format("measure {}\n", measure), 0);
    }
    return text;
  }

  std::string probe() {
    const RulePatterns simple{{"a"}, {"b"}, {"%"}, {"`"}, {"d6"}, {"(2d6 except 7)"}};
    const auto term = [&] { return one_of(simple, {}, 0); };
    bits_left_ = INFINITY;
    std::string value = "a + b";
    for (int terms = 0; terms < 3; ++terms) {
      const std::array forms{"({} - {})",
                             "({} * {})",
                             "max({}, {})",
                             "(scale({}) + {})",
                             "({} / max({}, 1) rounded up)",
                             "(if ({}) < 3 then {} else b)"};
      const char* form = forms.at(below(forms.size()));
      value = fmt::format(fmt::runtime(form), value, term());
    }
    bits_left_ = 0;
    return fmt::format("define probe(a: 0 to 9, b: -200 to 200) = {}\n", value);
  }

  std::string one_of(const RulePatterns& simple, const RulePatterns& nested, int depth) {
    const RulePatterns& patterns = depth > 0 && below(3) > 0 ? nested : simple;
    const RulePattern& pattern = patterns[below(patterns.size())];
    const double bits = runs_ * std::log2(pattern.outcomes);
    if (bits > bits_left_) return one_of(simple, nested, depth);
    bits_left_ -= bits;
    runs_ *= pattern.runs;
    std::string text = expand(pattern.text, depth - 1);
    runs_ /= pattern.runs;
    return text;
  }

  std::string number(int depth) {
    const double units = units_;
    return one_of({{"%"},
                   {"%"},
                   {"`"},
                   {"turn"},
                   {"score"},
                   {"wide"},
                   {"@.hits"},
                   {"@.size"},
                   {"@.post.height"},
                   {"~.points"},
                   {"(@.mark otherwise %)"},
                   {"count(~.hand)"},
                   {"d2", 2},
                   {"d3", 3},
                   {"d6", 6},
                   {"odd", 3},
                   {"2d2", 4},
                   {"(d6 except 2 to 5)", 2},
                   {"d200", 200},
                   {"3d6", 216}},
                  {{"(# + #)"},
                   {"(# - #)"},
                   {"(# * %)"},
                   {"(min(max(#, -`), 99) * min(max(#, -9), `))"},
                   {"(# / 3 rounded down)"},
                   {"(# / max(#, 1) rounded up)"},
                   {"(# / max(#, 1) rounded to nearest)"},
                   {"(remainder of # / max(#, 1))"},
                   {"(the lesser of # and #)"},
                   {"scale(# shifted by % - 4)"},
                   {"(roll on combat(min(max(#, 0), `) against @.size shifted by % - 4))", 2},
                   {"(total hits among first % ($ in order of lowest mark))"},
                   {"max(#, #)"},
                   {"min(#, #)"},
                   {"scale(#)"},
                   {"count($)"},
                   {"(if ? then # else #)"},
                   {"(total hits among Unit of ~)"},
                   {"((highest size among $) otherwise 1)"},
                   {"((lowest mark among $) otherwise `)"},
                   {"(total # among $)", 1, units},
                   {"count(2d3 where it is 3)", 9},
                   {"(highest (min(max(#, 0), 3)) of 3d2)", 8},
                   {"(lowest 2 of (min(max(#, 0), 3)) odd)", 27},
                   {"(highest 2 of one of (#, #, `))"},
                   {"((die 2 of (2d3 in order of lowest it)) otherwise %)", 9},
                   {"(2d2 rerolling where it < # once)", 16, 2},
                   {"(d3 exploding on 1 or 3 up to (min(max(#, 0), 2)) times)", 15},
                   {"count(2d2 exploding once as extra dice where it > #)", 9, 4},
                   {"(highest of 2 odd rerolling 1 once exploding once as one die)", 150},
                   {"count((min(max(#, 0), 2)) d2 where it is 2)", 4}},
                  depth);
  }

  std::string condition(int depth) {
    return one_of({{"flag"},
                   {"dry"},
                   {"(@.status is ^)"},
                   {"(turn is 2)"},
                   {"(@.mark is none)"},
                   {"(target is @)"},
                   {"(~.hand holds 1 red)"},
                   {"(d2 is 1)", 2},
                   {"(d3 < %)", 3},
                   {"(2d6 >= %)", 36}},
                  {{"(# < #)"},
                   {"(# >= #)"},
                   {"(# is 0 + #)"},
                   {"(? and ?)"},
                   {"(? or ?)"},
                   {"(not ?)"},
                   {"(any $)"},
                   {"(no $)"},
                   {"(all $ are ^)"},
                   {"(($) is empty)"},
                   {"(($) contains @)"},
                   {"(# is even)"},
                   {"(chance (0 + #) in 3)", 3},
                   {"(# is 2 to `)"},
                   {"((roll on luck(min(max(#, 1), 3))) is good)", 9},
                   {"(roll on test(min(max(#, 1), 3)))", 4}},
                  depth);
  }

  std::string statement(int depth) {
    const double units = units_;
    const std::string set_wide =
        fmt::format("wide = min(max(#, {}), {})", bounds_.first, bounds_.second);
    RulePatterns simple{
        {"score = min(max(#, 0), 9)"},
        {"@.hits = min(max(#, 0), 9)"},
        {"@.status = ^"},
        {"@.status = ^"},
        {"@.status = the next @.status otherwise waiting"},
        {"score = 1 + (draw from @.side.chits)", 3},
        {set_wide},
        {"flag = ?"},
        {"@.side.points = min(max(#, 0), 99)"},
        {"@.mark = if ? then min(max(#, 1), 200) else none"},
        {"target = first $"},
        {"@.hits = min(@.hits + 1, 9)"},
        {"tell everyone \"{@} has {#}\""},
        {"target = random $", units},
        {"discard all from @.side.hand"},
        {"move all from pack.discards where it is not black into ~.hand"},
        {"draw 1 from pack into @.side.hand\ndiscard all from ~.hand where it is black", 3}};
    // These can fault.
    if (below(6) == 0)
      simple.insert(simple.end(), {{"@.hits += #"}, {"wide = # * #"}, {"score = target.size"}});
    if (has_room_ && below(3) == 0)
      simple.push_back({"new Unit { side = ~, size = %, post = Hill }"});
    if (!in_handler_) simple.push_back({"report alarm (who = ~, level = %)"});
    RulePatterns nested{
        {"if ? {\n!}"},
        {"if ? {\n!} else {\n!}"},
        {"for & in $ {\n!}", 1, units},
        {"for & in Unit {\n!}", 1, units},
        {"for & in first $ {\n!}"},
        {"for each & in $ in order of highest hits {\n!}", 1, units},
        {"for & in first 2 $ in order of lowest # {\n!}", 1, units},
        {"for & in random 2 $ {\n!}", units * units, 2},
        {"if yes {\nlet kept = $\n!for & in kept {\n!}\n}", 1, units},
        {"for & in $ {\n!if ? {\nleave the loop\n}\n!}", 1, units},
        {"if yes {\nlet throw = (min(max(#, 0), 2)) d2\nscore = throw + count(throw where it is "
         "2)\n}",
         4},
        {"for & and pip in $ against highest 2 of 3d2 {\nscore = pip\n!}", 8, 2},
        {"for pip in 2d2 in order of highest it where ? {\nscore = pip\n!}", 4, 2},
        {"if ? and ? {\nend the game at once\n}"},
        {"for & in target {\n!}"},
        {"for & in random $ {\n!}", units},
        {"for & in random $ with highest size {\n!}", units},
        {"for & in ~ chooses leader from $ {\n!}"},
        {"if ~ chooses press {\n!}"},
        {"repeat 2 times {\n!}", 1, 2},
        {"repeat min(max(#, 0), 3) times {\n!}", 1, 3},
        {"repeat up to 2 times until ? {\n!}", 1, 2},
        {"if ? and ? {\nend the game\n}"},
        {"if yes {\nlet throw = roll 2d3\nscore = throw.first + throw.highest\n}", 9},
        {"if yes {\nlet n = #\nif ? {\nn = #\n}\nflag = n > #\n}"},
        {"depending on @.status {\nwaiting: {\n!}\notherwise: {\n!}\n}"},
        {"roll on luck(min(max(#, 1), 3)) {\nbad: {\n!}\nfair: nothing\ngood: {\n!}\n}", 9}};
    if (in_turn_) nested.push_back({"after 1 turn {\n!}"});
    return one_of(simple, nested, depth);
  }

  std::string part(char sign, int depth) {
    switch (sign) {
      case '#': return number(static_cast<int>(below(3)) + std::min(depth, 0));
      case '?': return condition(static_cast<int>(below(3)) + std::min(depth, 0));
      case '@': return names_[below(4) > 0 ? names_.size() - 1 : below(names_.size())];
      case ';': return names_[below(std::max<size_t>(names_.size() - 1, 1))];
      case '$':
        return one_of({{"Unit where status is ^"},
                       {"Unit of ~ where status is ^"},
                       {"Unit where size > %"},
                       {"Unit of ~ where hits < %"},
                       {"Unit of Red"},
                       {"Unit of (;.post)"}},
                      {}, 0);
      case '%': return std::to_string(below(10));
      case '`': return std::to_string(kLargerNumbers.at(below(kLargerNumbers.size())));
      case '^': return one_of({{"waiting"}, {"waiting"}, {"due"}, {"gone"}, {"lost"}}, {}, 0);
      case '~': return side_;
      case '&': return names_.emplace_back(fmt::format("unit{}", names_.size()));
      case '!': {
        const std::string first = statement(depth) + "\n";
        return below(3) == 0 ? first + statement(depth) + "\n" : first;
      }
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
  bool is_small_;
  uint32_t units_ = 0;
  std::pair<int, int> bounds_;
  bool has_room_ = false;

  std::vector<std::string> names_{"U0", "U1"};
  std::string side_;
  bool in_turn_ = false;
  bool in_handler_ = false;
  /// How often the code in hand can run in one game, and the chance that is still to be spent.
  double runs_ = 1;
  double bits_left_ = 0;
};

}  // namespace

std::string random_rules(uint32_t seed) {
  // A longer line could pass the limit on a statement. A seed's last digit says how large it is.
  constexpr size_t kLongestLine = 1200;
  constexpr uint32_t kToAnotherSeed = 1'000'000'000;
  std::string text = Generator(seed).write();
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (end - start > kLongestLine) return random_rules(seed + kToAnotherSeed);
  }
  return text;
}

}  // namespace muster::testing
