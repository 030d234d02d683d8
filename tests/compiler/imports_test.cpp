// Systems in one scenario, under their own names or others.
#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::array kSystems{"campaign/pre_battle", "cwb/staged_reinforcements",
                              "epic/reserves",       "fow/reserves",
                              "meg/ambushes",        "meg/flank_marches"};

TEST(Systems, ThatAreShippedCombineInEveryPair) {
  for (size_t second = 1; second < kSystems.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      const bool share_an_action = first == 2 && second == 3;
      const Rules rules = Rules::from_text(
          fmt::format(R"(import "{}"{}
import "{}"
sides Red, Blue
play 3 turns
phases: cards
phases for each side: arrivals, start, starting_step, entry, charges, movement, movement_step,
  shooting, shooting_step, assault_step, combat, straggler_recovery
phases: end_of_turn)",
                      kSystems.at(first), share_an_action ? " with bring_on as enter" : "",
                      kSystems.at(second)));
      ASSERT_EQ(rules.messages(), "") << kSystems.at(first) << " and " << kSystems.at(second);
      EXPECT_EQ(Simulator(rules.program(), native::accelerators())
                    .simulate({{}, 20, Engine::Interpreter})
                    .games,
                20U);
    }
  }
}

std::string system_worth(int points) {
  return fmt::format(R"(phases: fight
setting bonus = {}
track score: number = 0
kind Unit {{ size: number }}
roster Unit
  | Unit | size |
  | Foot | 1    |
table gain by n
  | n | points  |
  | 1 | {{bonus}} |
event hit hard
assume hit hard
rule fight in fight {{ score += total gain(size) among Unit }}
rule scoring when hit hard {{
  score += bonus
  tell everyone "{{score}}"
}}
measure score = score)",
                     points);
}

int32_t only_result(const Rules& rules, const std::string& measure) {
  const Simulation game =
      Simulator(rules.program(), native::accelerators()).simulate({{}, 1, Engine::Interpreter});
  return counts_of(rules.program(), game, measure).begin()->first;
}

TEST(Import, RenamesInRulesCellsTextsAndTheFilesThatBuildOnThem) {
  std::string second = system_worth(10);
  second.replace(second.find("rule fight"), std::string("rule fight").size(), "rule melee");
  const FileTexts files{
      {"a.rules", system_worth(1)},
      {"b.rules", second},
      {"more.rules", "import \"b\"\nrule tripling in finish { score = score * 3 }"},
      {"game.rules", R"(import "a"
import "b" with bonus as prize, score as loot, Unit as Ship, gain as take, scoring as looting, "hit hard" as rammed
import "more"
play 1 turn
set prize = 100)"}};
  const Rules rules({.ruleset = "game"}, files);
  ASSERT_EQ(rules.messages(), "");
  EXPECT_EQ(only_result(rules, "score"), 2);
  EXPECT_EQ(only_result(rules, "loot"), 600);
}

TEST(Import, OfAPhaseLeavesARuleOfThatName) {
  const Rules rules(
      {.ruleset = "game"},
      {{"a.rules", system_worth(1)},
       {"game.rules",
        "import \"a\" with fight as combat\nphases: combat\nplay 2 turns\nstart fight on turn 2"}});
  EXPECT_EQ(only_result(rules, "score"), 3);
}

TEST(Import, ThatClashesSaysHowToRename) {
  EXPECT_THAT(
      Rules::from_text("import \"epic/reserves\"\nimport \"fow/reserves\"\nphases: a").messages(),
      HasSubstr("import one 'with bring_on as other_bring_on'"));
}

TEST(Measure, OfOneNameOnTwoKindsIsChangedAndRemovedByItsKind) {
  const std::string base =
      "sides Red\nplay 1 turn\nkind Unit\nUnit Foot {}\nmeasure m of Unit = 1\nmeasure m of Side = "
      "2\n";
  EXPECT_EQ(only_result(Rules::from_text(base + "remove measure m of Unit"), "m"), 2);
  EXPECT_EQ(
      only_result(Rules::from_text(base + "change measure m of Side = 3\nremove measure m of Unit"),
                  "m"),
      3);
  EXPECT_THAT(Rules::from_text(base + "change measure m = 3").messages(),
              HasSubstr("Say which to change"));
  EXPECT_THAT(Rules::from_text(base + "measure m of Side = 3").messages(),
              HasSubstr("declared twice"));
}

}  // namespace
}  // namespace muster::testing
