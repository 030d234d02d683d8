// Inputs that reach deep into each parser, mostly taken from the tests and the manual.
#include <sstream>

#include "services/analysis/analysis.h"
#include "services/play/saved_game.h"
#include "services/results/results_json.h"
#include "services/results/write.h"
#include "tests/fuzz/targets.h"
#include "tests/support/compiled.h"

namespace muster::fuzzing {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* kScenario = R"(sides Red, Blue
phases for each side: moving
play 3 turns from 6 AM, 1 July 1863
turns last 1 hour
setting reach = 3cm
deck pack { black: 2, red: 1 }, when empty shuffle in discards
kind Unit {
  side: Side
  hits: 0 to 9 = 0
  plan: one of (hold, go) = hold, known only to side
}
Unit A { side = Red }
Unit B { side = Blue }
event shot (subject side: Side, range: cm)
fact motto: text = "on"
table luck, rolling 2d6
  | bad | good |
  | 2-7 | 8-12 |
rule hurt when shot { A.hits += 1 }
rule moving in moving {
  if (roll on luck) is good and (draw from pack) is red { B.hits += 1 }
  if this side chooses press { tell everyone "{motto}" }
}
policy press: turn is 1
measure hits of Unit = hits each turn
measure hurt of Unit = first turn when hits is over 0
measure far = reach * B.hits
measure when_over = time
measure saying = motto
measure worst = first Unit where hits is over 0
)";

std::string read(const std::string& path) {
  return testing::read_file(testing::project_root() / path);
}

/// The stretches that follow each line that starts with `opening`, up to one that starts with
/// `closing`.
void add_stretches(const std::string& text, std::string_view opening, std::string_view closing,
                   Texts& stretches) {
  std::istringstream lines(text);
  bool is_inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(closing)) is_inside = false;
    if (is_inside) stretches.back() += line + "\n";
    if (!line.starts_with(opening)) continue;
    is_inside = true;
    stretches.emplace_back();
  }
}

}  // namespace

Texts ruleset_seeds() {
  Texts seeds{kScenario};
  for (const char* folder : {"tests/language", "examples/mechanisms", "examples/mods"}) {
    for (const std::string& path : testing::files_under(folder, ".rules"))
      seeds.push_back(read(path));
  }
  for (const std::string& path : testing::files_under("tests/errors", ".txt"))
    add_stretches("# ---\n" + read(path), "# ---", "# ---", seeds);
  for (const std::string& path : testing::files_under("docs", ".md"))
    add_stretches(read(path), "```rules", "```", seeds);
  return seeds;
}

Texts table_seeds() {
  Texts seeds{" by range, needing d6\nrange;score\n\"0-2,5cm\";4+\nover 2,5cm;-\n",
              ", rolling d100\nroll\teffect\n01-50\t8:30 AM\n51–00\tnoon\n",
              " by odds, rolling d2, giving text\n# Combat\n\nProse.\n\nDie | 1:2- | 3-1\n:-: | - "
              "| -\n**1** | [D1](#a) | a \\| b\n2 | `D2` | &amp;<br>\n"};
  for (const std::string& ruleset : ruleset_seeds()) {
    std::istringstream lines(ruleset);
    bool is_inside = false;
    for (std::string line; std::getline(lines, line);) {
      is_inside = is_inside && line.find('|') != std::string::npos;
      if (is_inside) seeds.back() += line + "\n";
      if (!line.starts_with("table ")) continue;
      is_inside = true;
      seeds.push_back(line.substr(std::min(line.find_first_of(" ,", 6), line.size())) + "\n");
    }
  }
  return seeds;
}

Texts roster_seeds() {
  using namespace std::string_literals;
  const std::string quoted =
      "id,name,side,size,speed,due,leader\nA,\"Guards, 1st\",Red,3,25cm,\"8:30 AM, 2 July\",\n"
      "B,\"The \"\"Old\"\" Line\",Blue,,flyer,noon,A\n";
  const std::string barred =
      "| id | side | due | leader |\n|---|---|---|---|\n| A | Red | 6 AM, day 2 | B |\n"
      "| B | Blue | midnight | - |\n";
  const std::string army_list =
      "Unit,Qty,Side,Size,Due,Paid?\nLine,3,RED,5+,1300 hrs,yes\n"
      "Guns,1,blue,2.0,1863-07-01T07:00:00,\nTotal,4,,,,\n";
  return {
      quoted,
      "\uFEFFOrder of battle\r\n\r\nName;Side;Speed;Elite;Wait\r\nLancers;Red;2,5;TRUE;2 hours\r\n",
      "name\tside\tgrade\tnote\nCaf\xe9\tBlue\tveteran\t=SUM(A1)\n",
      "\xff\xfen\0a\0m\0e\0,\0s\0i\0d\0e\0\n\0A\0,\0R\0e\0d\0"s,
      barred,
      army_list};
}

Texts rows_seeds() {
  using namespace std::string_literals;
  const std::string markdown =
      "# Rows\n\n| | | | |\n|-|-|-|-|\n| **side** | speed | due | elite |\n"
      "| Red | flyer | | yes |\n";
  return {"side,speed,due,elite\nRed,25,,True\n,,,\nBlue,\"2,5\",1 p.m.,no\n",
          "sep=;\r\nSide;Speed;Due;Elite\r\nRED;2,5;;Y\r\nCaf\xe9;2.000;;\r\n", markdown,
          R"({"side":"Red","speed":3,"due":null,"elite":true})",
          "\xff\xfes\0i\0d\0e\0\n\0=\xd8\xb2\xdf"s};
}

Texts saved_game_seeds() {
  Texts seeds;
  for (const bool players_roll : {false, true}) {
    Session session(testing::compiled_text(kScenario), {}, players_roll);
    session.advance(Session::Until::Step);
    session.report("shot", {"side=Red", "range=2cm"});
    session.set_fact("motto", "on");
    session.overrule("A.hits", "3");
    session.undo();
    session.reseed({5, 6});
    session.overrule("B.plan", "go");
    for (int moves = 0; moves < 6; ++moves) {
      seeds.push_back(save_game(session));
      if (!session.question()) {
        session.advance(Session::Until::Step);
      } else if (session.question().value().options.empty()) {
        session.answer("9");
      } else {
        session.answer(0);
      }
    }
  }
  return seeds;
}

Texts shard_seeds() {
  Texts seeds;
  for (const char* given : {"", "B.hits is 0"}) {
    const SharedRules rules =
        testing::compiled({.ruleset = "a.rules", .given = given}, {{"a.rules", kScenario}});
    const auto shard = [&](uint64_t first) {
      return simulate_rules(*rules, {{1, first}, 20, Engine::Interpreter}).value();
    };
    seeds.push_back(results_as_json(shard(1)));
    seeds.push_back(results_as_json(shard(1)) + "\f" + results_as_json(shard(41)));
    std::vector runs{shard(1), shard(1)};
    runs[0].swept = {{"reach", "1cm"}};
    runs[1].swept = {{"reach", "2cm"}};
    seeds.push_back(sweep_as_json(runs));
  }
  return seeds;
}

Texts editor_message_seeds() {
  Texts seeds;
  const std::string small =
      "import \"other\"\ntrack é = d6\ntable t, rolling d6\n| a | b |\n| 1 | 2+ |";
  for (const std::string& text : {std::string(kScenario), small}) {
    std::string& seed = seeds.emplace_back();
    const auto add = [&](const std::string& method, const std::string& uri, Json parameters) {
      parameters["textDocument"]["uri"] = uri;
      seed += json_line({{"id", 1}, {"method", method}, {"params", parameters}}) + "\n";
    };
    const std::string uri = "file:///a%20b/main.rules";
    add("initialize", uri, {});
    add("textDocument/didOpen", "file:///a%20b/other.rules", {{"textDocument", {{"text", ""}}}});
    add("textDocument/didOpen", uri, {{"textDocument", {{"text", text}, {"version", 1}}}});
    for (const char* action :
         {"hover", "completion", "definition", "documentSymbol", "formatting"}) {
      add(std::string("textDocument/") + action, uri,
          {{"position", {{"line", 0}, {"character", 10}}}});
    }
    add("textDocument/hover", uri, {{"position", {{"line", 4}, {"character", 2}}}});
    add("textDocument/didChange", uri, {{"contentChanges", {{{"text", "rule r { A. }"}}}}});
    add("textDocument/didClose", uri, {});
    seed += R"({"method":"shutdown"})";
  }
  return seeds;
}

}  // namespace muster::fuzzing
