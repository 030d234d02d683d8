#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Its score is 1 + 20 + 300 + 2 cards: one part each from a setting, a table and a roster.
constexpr const char* kBase = R"(ruleset "Base"
sides Red, Blue
phases: early, late
play 1 turn
setting bonus = 1
track score: number = 0
kind Unit { size: number = 0 }
roster Unit
  | id  | name   | size |
  | Big | Guards | 300  |
  |     | Scouts | 0    |
deck pack { ace: 2 }
table points by n
  | n | value | spare |
  | 1 | 20    | 0     |
  | 2 | 40    | 0     |
event alarm
require some_units: any Unit, else "No units."
rule adding in early { score += bonus + points(1).value + (total size among Unit) + count(pack) }
rule doubling in late if Red chooses double { score = score * 2 }
policy double: no
measure score = score
)";

Rules with_mods(const std::vector<std::string>& mods) {
  Request request{.ruleset = "base"};
  FileTexts files{{"base.rules", kBase}};
  for (const std::string& mod : mods) {
    request.mods.push_back(fmt::format("mod{}", request.mods.size() + 1));
    files[request.mods.back() + ".rules"] = mod;
  }
  return Rules(request, files);
}

int32_t score_with(const std::vector<std::string>& mods) {
  const Rules rules = with_mods(mods);
  const Simulation simulation = Simulator(rules.program(), native::accelerators()).simulate({});
  return counts_of(rules.program(), simulation, "score").begin()->first;
}

TEST(Mod, CanChangeEachSortOfDeclaration) {
  const std::vector<std::pair<std::string, int32_t>> scores{
      {"", 323},
      {"set bonus = 5", 327},
      {"change setting bonus = 6", 328},
      {"change points\n| n | value |\n| 1 | 30 |", 333},
      {"add to points\n| n | value | spare |\n| 3 | 7 | 0 |\nchange measure score = "
       "points(3).value",
       7},
      {"add to points\n| n | extra |\n| 1 | 8 |\n| 2 | 9 |\nchange measure score = points(2).extra",
       9},
      {"remove row 1 from points\nchange points\n| n | value |\n| 2 | 41 |\nchange rule adding { "
       "score = points(2).value }",
       41},
      {"remove column spare from points\nchange rule adding { score = points(2) }", 40},
      {"change Unit Big: size from 300 to 400", 423},
      {"change Unit \"Scouts\": size to 1000", 1323},
      {"remove Unit Big", 23},
      {"Unit Extra { size = 4000 }", 4323},
      {"change roster Unit\n| name | size |\n| Militia | 100 |", 123},
      {"change pack: ace from 2 to 4, king to 1", 326},
      {"change deck pack { two: 9 }", 330},
      {"change phases: late, early\nchange policy double: yes", 323},
      {"phase dawn before early\nrule seed in dawn { score = 1000 }", 1323},
      {"remove phase late\nremove rule doubling\nremove policy double", 323},
      {"change play 2 turns", 646},
      {"change play 2 turns\nstart adding on turn 2", 323},
      {"change policy double: yes", 646},
      {"remove require some_units\nremove roster Unit", 23},
      {"each Unit has morale = 2\nchange measure score = total morale among Unit", 4},
      {"change each Unit has size: number = 5\nUnit Extra {}", 328},
      {"change event alarm (level: number)\nassume alarm (level = 7)\nrule r when alarm { score = "
       "level }",
       330},
      {"remove event alarm\nremove measure score\nmeasure score = 1", 1},
      {"rule a after adding { score = score * 10 }\nrule b after adding { score += 1 }\nrule c "
       "before adding { score = 1 }",
       3241},
  };
  for (const auto& [mod, score] : scores) EXPECT_EQ(score_with({mod}), score) << mod;
}

TEST(Mods, ThatChangeDifferentPartsOfOneThingCombine) {
  EXPECT_EQ(score_with({"change points\n| n | value |\n| 1 | 30 |",
                        "change points\n| n | spare |\n| 1 | 5 |"}),
            333);
}

TEST(Mods, ThatChangeTheSameThingAreReportedWithBothPlaces) {
  const std::vector<std::pair<std::string, std::string>> clashes{
      {"set bonus = 2", "change setting bonus = 3"},
      {"change points\n| n | value |\n| 1 | 30 |", "remove row 1 from points"},
      {"remove Unit Big", "change Unit Big: size to 1"},
      {"change Unit Big: size to 1", "change roster Unit\n| name |\n| Militia |"},
      {"remove rule adding", "change rule adding { nothing }"},
      {"change phases: late, early", "phase dawn before early"},
  };
  for (const auto& [first, second] : clashes) {
    const std::string messages = with_mods({first, second}).messages();
    EXPECT_THAT(messages, StartsWith("mod2.rules:")) << second;
    EXPECT_THAT(messages, HasSubstr("\"mod2\" and \"mod1\" both change")) << second;
    EXPECT_THAT(messages, ::testing::ContainsRegex("mod1.rules:[0-9:]+ note")) << second;
  }
}

TEST(Mod, ThatSaysItFollowsAnotherOverrulesIt) {
  const std::string follower = "mod \"Later\" after \"mod1\"\nset bonus = 3";
  EXPECT_EQ(score_with({"set bonus = 2", follower}), 325);
  EXPECT_THAT(with_mods({"mod \"Early\" after \"mod2\"", "set bonus = 2"}).messages(),
              HasSubstr("has to be given first"));
}

TEST(Mod, WhoseTargetIsGoneGetsTheNearestName) {
  EXPECT_THAT(
      with_mods({"remove rule ading"}).messages(),
      StartsWith("mod1.rules:1:13: error: The rules have no 'rule ading'. Did you mean 'adding'?"));
  EXPECT_THAT(with_mods({"rule r after dubling { nothing }"}).messages(),
              HasSubstr("Did you mean 'doubling'?"));
  EXPECT_THAT(with_mods({"change Unit Big: size from 200 to 1"}).messages(),
              HasSubstr("The size of Unit Big is 300, not 200."));
  EXPECT_THAT(with_mods({"mod \"M\" for \"cwb/gettysburg\""}).messages(),
              HasSubstr("\"Base\" does not build on that"));
}

TEST(Mod, HasItsChangesListed) {
  const Rules rules =
      with_mods({"mod \"Tweaks\"\nset bonus = 2\nremove Unit Big\nrule extra in late { nothing }"});
  std::vector<std::string> changes;
  for (const Change& change : rules.compilation().changes) {
    changes.push_back(change.mod + " " + change.description);
  }
  EXPECT_THAT(changes, ElementsAre("Tweaks sets bonus to 2", "Tweaks removes Unit Big",
                                   "Tweaks adds rule extra"));
}

TEST(Imports, InACircleAreAnError) {
  const Rules rules({.ruleset = "a"}, {{"a.rules", "import \"b\""}, {"b.rules", "import \"a\""}});
  EXPECT_THAT(rules.messages(), StartsWith("b.rules:1:8: error: \"b\" cannot build on \"a\""));
}

TEST(Imports, WithPhasesOfTheirOwnNeedTheScenarioToListItsPhases) {
  EXPECT_THAT(
      Rules::from_text("import \"epic/reserves\"\nimport \"campaign/pre_battle\"").messages(),
      HasSubstr("each have phases of their own"));
}

}  // namespace
}  // namespace muster::testing
