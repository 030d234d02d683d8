#include "tests/support/random_secrets.h"

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "native/disk.h"
#include "services/rules/compiled_rules.h"

namespace muster::testing {
namespace {

constexpr std::string_view kSecretsPreamble = R"(ruleset "Secrets"
sides Red, Blue
phases: planning
phases for each side: acting
play 2 turns
setting opening: 1 to 6 = 1
deck pack { low: 2000, high: 2000 }
track weather: 1 to 6 = 1
each side has {
  plan: 1 to 6 = 1, known only to this side
  aim: 1 to 6 = 2, known only to this side
  score: 1 to 6 = 1
  hand: cards of pack, known only to this side
  reserve: cards of pack, known only to this side
}
Side Red { plan = opening }
kind Unit { side: Side, strength: 1 to 6 = 3, known only to side, moved: 1 to 6 = 1 }
Unit Guns { side = Red, strength = opening }
Unit Scouts { side = Red }
Unit Pikes { side = Blue }
define boldness = Red.plan + Blue.aim
event alarm
policy openly: yes
policy covertly: random
policy leader: first
measure final_weather = weather
measure red_plan = Red.plan
measure stirred of Unit = first turn when moved is 3 or more or side.opponent.plan is 4 or more
measure shifted of Unit = first turn when moved is 2 or more
)";

/// A word in capitals stands for any one of its line's phrases. Those that start with ~ need
/// chance.
const std::map<std::string, std::vector<std::string>>& secrets_grammar() {
  static const std::map<std::string, std::vector<std::string>> grammar{
      {"SIDE", {"Red", "Red", "Red", "Blue"}},
      {"SECRET", {"Red.plan", "Red.plan", "Red.plan", "Red.aim", "Blue.plan", "Guns.strength"}},
      {"OPEN", {"weather", "Red.score", "Pikes.moved"}},
      {"VALUE",
       {"SECRET", "SECRET", "OPEN", "2", "5", "~d6", "~d6", "min(VALUE, VALUE)",
        "(if TEST then VALUE else VALUE)", "~(lowest of 2d6 rerolling under VALUE once)",
        "~(highest of d6 exploding on at least VALUE once as extra dice)",
        "min(6, 1 + count(Unit of SIDE where strength is 4 or more))"}},
      {"TEST",
       {"VALUE is 4 or more", "VALUE is 4 or more", "SECRET is 4 or more", "turn is 1",
        "(TEST and TEST)", "any Unit where strength is 4 or more",
        "~(Red secretly chooses covertly)", "~(SIDE chooses openly)", "~SIDE.hand holds 1 low",
        "~count(SIDE.hand) is 2 or more", "~any Unit of SIDE where d6 is at most strength"}},
      {"TELL",
       {"tell everyone \"It is {VALUE}.\"", "tell everyone \"It is {SECRET}.\"",
        "tell SIDE \"It is {VALUE}.\""}},
      {"SET",
       {"SECRET = VALUE", "SECRET = VALUE", "~SECRET = d6", "OPEN = VALUE",
        "for player in Side { player.plan = VALUE }",
        "for unit in Unit of SIDE where strength is at least VALUE { unit.strength = VALUE }",
        "report alarm", "if TEST { SET }", "if TEST { SET } else { DO }"}},
      {"DO",
       {"SET", "SET", "TELL", "TELL", "if TEST { DO }", "if TEST { DO } else { DO }",
        "repeat 2 times {\nDO\nDO\n}", "repeat 3 times until TEST { DO }",
        "~for unit in Unit where d6 is 3 or more until TEST { DO }",
        "~for unit in first 1 Unit where d6 is at most strength { DO }",
        "for unit in Unit {\nDO\nif TEST { leave the loop }\n}", "secretly for SIDE { DO }",
        "after 1 turn, at most 99 pending { DO }", "~draw 2 from pack into SIDE.hand",
        "~draw VALUE from pack into SIDE.hand",
        "~move all from Red.hand where it is low to Red.reserve",
        "for unit in Unit where strength is 4 or more { unit.moved = 3 }"}},
      {"STEP",
       {"DO", "DO", "DO", "DO", "reveal Red.plan\nDO\nTELL",
        "reveal Red.plan\nSET\ntell everyone \"{Red.plan}\"",
        "reveal Red.plan\nrepeat 2 times {\nTELL\nSET\n}",
        "let x = SECRET\nSET\nreveal Red.plan\ntell everyone \"{x}\"",
        "let x = VALUE\nreveal x\nif TEST { x = VALUE }\ntell everyone \"{x}\"",
        "let x = Red.plan\nx = VALUE\nreveal Red.plan\ntell everyone \"{x}\"",
        "let x = VALUE\nif x is 4 or more {\nlet x = 1\nreveal x\nDO\n}"}},
  };
  return grammar;
}

class SecretsWriter {
 public:
  SecretsWriter(uint32_t seed, bool has_chance) : random_(seed), has_chance_(has_chance) {}

  std::string expand(const std::string& phrase, int depth = 0) {
    std::string text;
    for (size_t at = 0; at < phrase.size();) {
      const size_t end =
          std::min(phrase.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", at), phrase.size());
      const auto line = secrets_grammar().find(phrase.substr(at, end - at));
      if (line == secrets_grammar().end()) {
        text += phrase[at++];
        continue;
      }
      text += expand(pick(line->second, depth), depth + 1);
      at = end;
    }
    return text;
  }

 private:
  /// The first phrases of each line lead to an end.
  std::string pick(const std::vector<std::string>& phrases, int depth) {
    for (;;) {
      const std::string& phrase = phrases[random_() % (depth > 4 ? 3 : phrases.size())];
      if (!phrase.starts_with('~')) return phrase;
      if (has_chance_) return phrase.substr(1);
    }
  }

  std::mt19937 random_;
  bool has_chance_;
};

bool checks_in_play(const ir::Program& program) {
  return std::ranges::any_of(program.faults, [](const ir::Message& fault) {
    return fault.parts.front().text.find("give away") != std::string::npos;
  });
}

}  // namespace

RandomSecrets::RandomSecrets(uint32_t seed, bool has_chance) : text(kSecretsPreamble) {
  SecretsWriter writer(seed, has_chance);
  // A plan that starts out the same in every game can be revealed once without telling them apart.
  const bool reveals = seed % 4 < 2;
  if (has_chance) {
    text +=
        fmt::format("rule start in setup {{\nRed.plan = {}\nRed.aim = d6\nGuns.strength = d6\n}}\n",
                    reveals ? "4" : "d6");
  }
  const std::string step = reveals ? "STEP" : "DO";
  const std::vector<std::string> places{"when alarm", "in planning", "in acting", "in planning"};
  for (size_t rule = 0; rule < 12; ++rule) {
    const std::string more =
        fmt::format("rule r{} {} {{\n{}\n}}\n", rule, places[rule == 0 ? 0 : 1 + (rule % 3)],
                    writer.expand(rule == 0 ? "Red.plan = VALUE" : step));
    Library library(std::make_shared<native::Disk>(), {});
    library.provide("test.rules", text + more);
    const CompiledRules rules({.ruleset = "test.rules"}, std::move(library));
    // A leak that only play can find stops the game, and a stop cannot be hidden.
    if (rules.is_sound() && !checks_in_play(rules.program())) {
      text += more;
      ++kept;
    } else if (std::ranges::count(rules.compilation().diagnostics, Code::SecretLeak,
                                  &Diagnostic::code) > 0) {
      ++refused_as_leaks;
    }
  }
}

}  // namespace muster::testing
