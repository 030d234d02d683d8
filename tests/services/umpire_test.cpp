#include "services/umpire/umpire.h"

#include <gmock/gmock.h>

#include "services/play/saved_game.h"
#include "services/play/view.h"
#include "services/report/arrival_sheets.h"
#include "tests/support/compiled.h"

namespace muster::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr int32_t kRedSide = 0;
constexpr int32_t kBlueSide = 1;

std::string two_units(const std::string& rest) {
  return R"(ruleset "At the table"
sides Red, Blue
phases: orders, combat
play 6 turns
kind Unit { side: Side, dug_in = no, hits: 0 to 999 = 0 }
Unit Guns { side = Red }
Unit Lancers { side = Red }
)" + rest +
         "\n";
}

class Club {
 public:
  explicit Club(const SharedRules& rules, Viewer viewer = {}, bool players_roll = false,
                uint64_t seed = 1)
      : session(rules, {seed, 0}, players_roll), umpire_(session, viewer) {}
  explicit Club(const std::string& rest, Viewer viewer = {}, bool players_roll = false,
                uint64_t seed = 1)
      : Club(compiled_text(two_units(rest)), viewer, players_roll, seed) {}

  std::string screen() const { return umpire_.page().text + umpire_.page().prompt; }
  /// Gives the page that follows the last line.
  std::string type(std::initializer_list<std::string_view> lines) {
    for (const std::string_view line : lines) umpire_.take(line);
    return screen();
  }
  std::string value(std::string_view path) const {
    return read_path(session, path, {}).text(session.program());
  }

  Session session;

 private:
  Umpire umpire_;
};

constexpr auto kDigging =
    "rule digging in setup { for unit in Unit { unit.dug_in = Red chooses dig_in } }\n";
constexpr auto kShooting = "rule taking_fire in combat { for unit in Unit { unit.hits += 2d6 } }\n";

TEST(Umpiring, AChoiceNamesItsUnit) {
  Club club(kDigging + std::string("policy dig_in: no"));
  EXPECT_THAT(club.type({"step"}), HasSubstr("Red chooses dig in for Guns:"));
  EXPECT_THAT(club.type({"yes"}), HasSubstr("Red chooses dig in for Lancers:"));
}

TEST(Umpiring, AChoiceIsAskedInTheAuthorsWordsWhateverItsPolicy) {
  const std::string rules =
      two_units(kDigging + std::string("policy dig_in: no, asking \"Do the {unit} dig in?\""));
  Club club(
      compiled({.ruleset = "test.rules", .choices = {"dig_in=yes"}}, {{"test.rules", rules}}));
  EXPECT_THAT(club.type({"step"}),
              AllOf(HasSubstr("Red: Do the Guns dig in?"), HasSubstr("Enter for yes")));
}

TEST(Umpiring, AModThatLosesAQuestionsNamesGetsThePlainQuestion) {
  const std::string rules =
      two_units(kDigging + std::string("policy dig_in: no, asking \"Do the {unit} dig in?\""));
  Club club(
      compiled({.ruleset = "more.rules"}, {{"test.rules", rules},
                                           {"more.rules",
                                            "ruleset \"More\" extends \"test.rules\"\nchange rule "
                                            "digging { Guns.dug_in = Red chooses dig_in }\n"}}));
  EXPECT_THAT(club.type({"step"}), HasSubstr("Red chooses dig in:"));
}

TEST(Umpiring, AWrongAnswerIsRefusedAtOnceAndLosesNoOther) {
  Club club(R"(rule digging in setup {
  for unit in Unit {
    unit.dug_in = Red chooses dig_in
    require count(Unit where dug_in) is at most 1, else "There is only one spade."
  }
  if Blue chooses cheer { tell everyone "Hurrah!" }
}
policy dig_in: no
policy cheer: no)");
  EXPECT_THAT(club.type({"step", "yes", "yes"}),
              AllOf(HasSubstr("refused: There is only one spade."), HasSubstr("for Lancers")));
  EXPECT_THAT(club.type({"no", "no"}), EndsWith("turn 1, orders> "));
  EXPECT_EQ(club.value("Guns.dug_in"), "yes");
}

TEST(Umpiring, FactsOfTheSetUpAreAskedForAsTheyAreNeededAndCheckedAsTheyAreTyped) {
  Club club(kDigging + std::string(R"(policy dig_in: no
each Unit has fact depth: 0 to 9 = 5
rule cheering in setup { if Blue chooses cheer { tell everyone "Hurrah!" } }
policy cheer: no
require deep for Unit in setup: not dug_in or depth is at least 3, else "{name} is too shallow.")"));
  EXPECT_THAT(club.screen(), Not(HasSubstr("depth")));
  EXPECT_THAT(club.type({"step", "yes", "no"}),
              AllOf(HasSubstr("Guns.depth = 5"), Not(HasSubstr("Lancers.depth"))));
  EXPECT_THAT(club.type({"Guns.depth = 1"}), HasSubstr("refused: Guns is too shallow."));
  EXPECT_THAT(club.type({"Guns.depth = 4"}),
              AllOf(HasSubstr("depth is now 4"), HasSubstr("Blue chooses cheer")));
  EXPECT_THAT(club.type({"no", "Guns.depth = 2"}), HasSubstr("refused: Guns is too shallow."));
  EXPECT_EQ(club.value("Guns.depth"), "4");
  EXPECT_EQ(club.value("Guns.dug_in"), "yes");
}

TEST(Umpiring, ARulingAgainstARequirementIsWarnedOf) {
  Club club(R"(rule idle in combat { Guns.dug_in = Guns.dug_in }
require one_spade for Side: count(Unit of this side where dug_in) is at most 1, else "{name} has only one spade.")");
  EXPECT_THAT(club.type({"step", "overrule Guns.dug_in = yes"}), Not(HasSubstr("warning")));
  EXPECT_THAT(club.type({"overrule Lancers.dug_in = yes"}),
              HasSubstr("against the rules. Red has only one spade."));
}

TEST(Umpiring, PlaysOnToATurnThroughQuestions) {
  Club club(
      "rule digging in combat on turn 2 { Guns.dug_in = Red chooses dig_in }\npolicy dig_in: no");
  EXPECT_THAT(club.type({"to turn 4", "yes"}), EndsWith("turn 4, orders> "));
  EXPECT_THAT(club.type({"to turn 3"}), HasSubstr("Turn 3 has begun already."));
  EXPECT_THAT(club.type({"to the end"}), EndsWith("the end> "));
}

TEST(Umpiring, PlaysOnToTheNextSuchTime) {
  Club club(compiled_text("ruleset \"Night\"\nplay 30 turns from 20:00\nturns last 1 hour\n"));
  club.type({"to 22:30"});
  EXPECT_EQ(club.session.game().turn(), 4);
  club.type({"to 2:00"});
  EXPECT_EQ(club.session.game().turn(), 7);
}

TEST(Umpiring, RedoGivesBackWhatUndoTookUntilSomethingElseIsDone) {
  Club club(kShooting);
  club.type({"turn", "turn", "turn"});
  const std::string position = state_as_json(club.session, {});
  club.type({"undo", "undo", "redo", "redo"});
  EXPECT_EQ(state_as_json(club.session, {}), position);
  EXPECT_THAT(club.type({"undo", "step", "redo"}), HasSubstr("There is nothing to redo."));
}

TEST(Umpiring, TakesAWholePhasesDiceOnOneLine) {
  Club club(kShooting, {}, true);
  EXPECT_THAT(club.type({"turn", "turn"}), HasSubstr("Red: Roll 2d6 for Guns, for taking fire"));
  EXPECT_THAT(club.type({"7 11 4"}), HasSubstr("These dice have not been used: 4."));
  EXPECT_EQ(club.value("Lancers.hits"), "11");
  EXPECT_THAT(club.type({"turn", "1 2, 13"}),
              AllOf(HasSubstr("cannot roll '13'"), HasSubstr("for Lancers")));
  EXPECT_EQ(club.value("Guns.hits"), "10");
}

TEST(Umpiring, GivesTheOddsFromHere) {
  Club club(
      "rule luck in combat { if d6 is 6 { Guns.dug_in = yes } }\nmeasure safe = "
      "Guns.dug_in\nmeasure other = Lancers.hits");
  EXPECT_THAT(club.type({"to turn 6", "overrule Guns.dug_in = no", "odds safe"}),
              AllOf(HasSubstr("16.7%"), Not(HasSubstr("other"))));
}

TEST(Umpiring, ASharedScreenGetsOnlyTheOddsThatEveryoneKnows) {
  Club club(R"(each side has plan: 1 to 9 = 7, known only to this side
measure aim = Red.plan
measure length = turn)",
            ir::kEveryone);
  EXPECT_THAT(club.type({"odds"}), AllOf(HasSubstr("as everyone knows it"), HasSubstr("withheld"),
                                         HasSubstr("length"), Not(HasSubstr("7"))));
}

TEST(Umpiring, PlayersCannotReportWhatOnlyRulesRaise) {
  Club club(
      "event given a spade, raised only by rules\nrule digging when given a spade { Guns.dug_in = "
      "yes }");
  EXPECT_THAT(club.type({"step"}), Not(HasSubstr("spade")));
  EXPECT_THAT(club.type({"given a spade"}), HasSubstr("Only the rules can raise"));
  EXPECT_THAT(complaint<Mistake>([&] { club.session.report("given a spade", {}); }),
              HasSubstr("Only the rules"));
  EXPECT_EQ(club.value("Guns.dug_in"), "no");
}

TEST(Umpiring, ReadsADefinitionThatTwoKindsHave) {
  const Club club(
      "kind Fort { define strong = no }\nFort Keep {}\neach Unit has define strong = yes");
  EXPECT_EQ(club.value("Keep.strong"), "no");
  EXPECT_EQ(club.value("Guns.strong"), "yes");
}

TEST(Umpiring, APlayerSeesHisCardsBeforeHeChooses) {
  Club club(R"(deck pack { low: 13 }
each side has hand: cards of pack, known only to this side
rule dealing in setup { draw 13 from pack into Red.hand }
rule folding in orders { if Red secretly chooses fold { tell Red "You fold." } }
policy fold: no)",
            ir::kEveryone);
  EXPECT_THAT(club.type({"step", "step", ""}),
              AllOf(HasSubstr("Red: hand: 13 low"), HasSubstr("Red chooses fold")));
}

TEST(Umpiring, EachSideWritesItsOrdersAtTheTable) {
  Club club(compiled({.ruleset = "examples/carrhae.rules"}), ir::kEveryone);
  EXPECT_THAT(club.screen(), HasSubstr("'orders Rome'"));
  EXPECT_THAT(club.type({"orders Rome", ""}), HasSubstr("The Osrhoene march: card"));
  EXPECT_THAT(club.type({"sideways"}),
              AllOf(HasSubstr("refused:"), HasSubstr("The Osrhoene march: card")));
  // A bluff has no groups, which a later answer can still see to.
  EXPECT_THAT(club.type({"bluff"}), Not(HasSubstr("refused:")));
  EXPECT_THAT(club.type({"Silaces's march"}),
              AllOf(HasSubstr("refused:"), HasSubstr("Legion: march")));
  EXPECT_THAT(club.type({"", ""}), HasSubstr("a bluff none"));
  EXPECT_THAT(club.type({"done", "", "step"}),
              HasSubstr("The orders of Rome are against the rules."));
  EXPECT_THAT(club.type({"orders Rome", "", "", "", "none"}),
              HasSubstr("These orders are in force."));
  EXPECT_THAT(club.type({"", "log"}), Not(HasSubstr("bluff")));

  Sources sources;
  const auto reopened = load_game(sources, sources.add("game.json", save_game(club.session)), {});
  EXPECT_EQ(read_path(*reopened, "The Osrhoene march.card", {}).text(reopened->program()), "bluff");
}

TEST(Secrets, AHiddenChoiceStopsNothingAndTakesNoUndo) {
  for (const std::string spy : {"yes", "no"}) {
    Club club("each side has { spy = " + spy + R"(, known only to this side
  spying = no, known only to this side }
rule sending in orders { if Red.spy { Red.spying = Red secretly chooses send_spy } }
policy send_spy: yes)",
              kBlueSide);
    EXPECT_THAT(club.type({"step", "turn"}), EndsWith("turn 2, orders> "));
    EXPECT_EQ(club.value("Red.spying"), spy);
    EXPECT_THAT(club.type({"undo"}), EndsWith("turn 1, orders> "));
  }
}

TEST(Secrets, PilesAreCountedUnlessASecretDecidesTheirSize) {
  const auto count_seen = [](const std::string& drawing, int32_t viewer, std::string_view pile) {
    Club club(R"(deck pack { low: 5, high: 5 }
each side has { spy = yes, known only to this side
  hand: cards of pack, known only to this side }
rule dealing in setup { )" +
              drawing + " }");
    club.type({"step"});
    return read_path(club.session, pile, viewer).text(club.session.program());
  };
  EXPECT_EQ(count_seen("if Red.spy { draw 1 from pack into Red.hand }", kBlueSide, "pack"),
            "hidden");
  EXPECT_EQ(count_seen("if Red.spy { draw 1 from pack into Red.hand }", kBlueSide, "Red.hand"),
            "hidden");
  EXPECT_THAT(count_seen("if Red.spy { draw 1 from pack into Red.hand }", kRedSide, "Red.hand"),
              ::testing::StartsWith("1 "));
  EXPECT_EQ(count_seen("secretly for Red { draw d3 from pack into Red.hand }", kBlueSide, "pack"),
            "hidden");
  EXPECT_EQ(count_seen("secretly for Red { repeat 2 times {\ndraw 1 from pack into Red.hand\nif "
                       "Red.spy { leave the loop }\n} }",
                       kBlueSide, "pack"),
            "hidden");
  EXPECT_EQ(count_seen("secretly for Red { draw 2 from pack into Red.hand }", kBlueSide, "pack"),
            "8 cards");
  EXPECT_EQ(
      count_seen("draw max(0, 3 - count(Red.hand)) from pack into Red.hand", kBlueSide, "Red.hand"),
      "3 cards");
}

TEST(Secrets, DiceThatSetARevealedOrANewSecretAreHidden) {
  Club club(R"(each side has plan: 1 to 100 = 1, known only to this side
kind Spy { side: Side, skill: 1 to 20 = 1, known only to Red }
room for 1 more Spy
rule planning in setup {
  reveal Red.plan
  Red.plan = d100
  new Spy { side = Red, skill = d20 }
})",
            kBlueSide);
  EXPECT_THAT(club.type({"step"}), AllOf(HasSubstr("revealed as 1"), Not(HasSubstr("rolls"))));
}

TEST(Secrets, APolicyCanReadItsOwnSidesSecrets) {
  const auto leader = [](const std::string& options) {
    Club club(R"(each Unit has strength: 1 to 6 = 1, known only to side
Unit Guards { side = Red, strength = 5 }
Unit Pikes { side = Blue, strength = 6 }
policy vanguard: first with highest strength
rule leading in setup { tell everyone "{Red chooses vanguard from )" +
              options + "} leads.\" }");
    return club.type({"step", ""});
  };
  EXPECT_THAT(leader("Unit of Red"), HasSubstr("Guards leads."));
  EXPECT_THAT(leader("Unit where side is Red"), HasSubstr("Guards leads."));
  EXPECT_THAT(leader("Unit where side is not Red"), HasSubstr("would give away a secret of Pikes"));
  EXPECT_THAT(complaint<std::runtime_error>([&] { leader("Unit of Blue"); }),
              HasSubstr("would give away 'strength'"));
  EXPECT_THAT(complaint<std::runtime_error>([&] { leader("Unit"); }),
              HasSubstr("would give away 'strength'"));
}

TEST(Secrets, WhatGivesNothingAwayIsStillAllowedAfterAReveal) {
  for (const std::string rest :
       {"if turn is 1 { Red.plan = max(1, Red.plan - 1) }\ntell everyone \"{Red.plan}\"",
        "if turn is 1 { Blue.plan = d6 }\ntell everyone \"{Red.plan}\"",
        "if turn is 1 { Red.plan = d6 } else { tell everyone \"{Red.plan}\" }",
        "repeat 2 times { Red.plan = min(6, Red.plan + d3) }",
        "if Blue.plan is 1 {\nBlue.plan = 2\nreveal Blue.plan\ntell everyone \"Blue moves.\"\n}",
        "let old = Red.plan\nRed.plan = d6\ntell everyone \"{old}\""}) {
    EXPECT_NO_THROW(
        compiled_text(two_units("each side has plan: 1 to 6 = 1, known only to this side\nrule r "
                                "in orders {\nreveal Red.plan\n" +
                                rest + "\n}")))
        << rest;
  }
}

TEST(Schedule, HasASidesOwnBriefingsAndTellingsAndNoSecretOfAnother) {
  const SharedRules rules = compiled_text(two_units(R"(Unit Pikes { side = Blue }
each side has zero_hour: 1 to 6 = 3, known only to this side
briefing for Blue: "Hold the ford."
briefing for Red: "Take the ford."
assumed fords: "The ford is dry."
rule coming in orders on turn 2 { for unit in Unit { tell everyone "{unit} come on by the road." } }
rule warning in orders {
  let is_time = turn is Red.zero_hour
  reveal is_time
  if is_time { tell everyone "The guns open up." }
}
measure arrival of Unit = first turn when turn is 2
measure attacked of Unit = first turn when turn is side.opponent.zero_hour)"));
  for (const OutputFormat format :
       {OutputFormat::AsText, OutputFormat::AsHtml, OutputFormat::AsJson}) {
    const std::string page = roll_schedule(*rules, {}, kBlueSide).write(format);
    EXPECT_THAT(page, AllOf(HasSubstr("Hold the ford."), HasSubstr("Pikes come on by the road."),
                            HasSubstr("The ford is dry."), HasSubstr("attacked of Pikes")));
    EXPECT_THAT(page, AllOf(Not(HasSubstr("Take the")), Not(HasSubstr("Guns")),
                            Not(HasSubstr("open up")), Not(HasSubstr("turn 3"))));
  }
}

TEST(Schedule, KeepsAFaultFromOneSide) {
  const SharedRules rules =
      compiled_text(two_units(R"(each side has plan: 1 to 9 = 7, known only to this side
rule planning in setup { require Red.plan is 1, else "The plan is {Red.plan}." }
measure arrival of Unit = first turn when turn is 2)"));
  EXPECT_THAT(complaint<Stopped>([&] { roll_schedule(*rules, {}, kBlueSide); }),
              HasSubstr("It may show a secret"));
  EXPECT_THAT(complaint<Stopped>([&] { roll_schedule(*rules, {}, {}); }),
              HasSubstr("The plan is 7."));
}

}  // namespace
}  // namespace muster::testing
