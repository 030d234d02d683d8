// Tables and rosters as people and spreadsheets really write them.
#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

/// A form is read as the clean one is if the same seed then gives the same games.
Counts results_of(const std::string& text, const FileTexts& files = {}) {
  FileTexts all = files;
  all["test.rules"] = text;
  const Rules rules({.ruleset = "test.rules"}, all);
  EXPECT_EQ(rules.messages(), "") << text;
  const Simulation games =
      Simulator(rules.program(), native::accelerators()).simulate({{}, 400, Engine::Interpreter});
  return counts_of(rules.program(), games, "m");
}

void expect_alike(std::string_view pattern, const std::vector<std::string>& forms) {
  const auto with = [&](const std::string& form) {
    std::string text = "sides Red\n" + std::string(pattern);
    return text.replace(text.find('@'), 1, form);
  };
  for (const std::string& form : forms)
    EXPECT_EQ(results_of(with(form)), results_of(with(forms.front()))) << form;
}

constexpr std::string_view kScore =
    "play 1 turn\ntable t by n, needing d6\n| n | score |\n| 1 | @ |\n"
    "track x = no\nrule r { x = roll on t(1) }\nmeasure m = x";

TEST(Typing, ScoresComeInManyForms) {
  expect_alike(kScore, {"4+", "\u2265 4", "4 or more", "4-6", "4\u20136", "4- 6", "04\u201306",
                        "4 to 6", "4,5,6", "\u00A04+\u00A0", "4\u00A0to\u00A06"});
  expect_alike(kScore, {"2-", "\u2264 2", "1 or 2", "1-2"});
  expect_alike(kScore, {"-", "\u2014", "N/A", "n/a", "never"});
  expect_alike(kScore, {"auto", "Auto", "AUTO"});
}

TEST(Typing, DiceDistancesAndTimesComeInManyForms) {
  constexpr std::string_view kRoll = "play 1 turn\ntrack x = 0\nrule r { x = @ }\nmeasure m = x";
  expect_alike(kRoll, {"d6", "D6", "1d6", "1D6"});
  expect_alike(kRoll, {"2d6", "2D6"});
  expect_alike(kRoll, {"d66", "D66"});
  expect_alike("play 1 turn\nmeasure m = @", {"4 inches", "4\"", "4\u201D"});
  expect_alike("play 1 turn\nmeasure m = @", {"10cm", "10 cm", "10\u00A0cm"});
  expect_alike("play 1 turn\nunit BW\nmeasure m = @", {"6 BW", "6BW"});
  constexpr std::string_view kClock =
      "turns last 30 minutes\nplay from 6 AM, 1 July 1863 to @\nmeasure m = turn";
  expect_alike(kClock,
               {"5 PM", "5 Pm", "5pm", "5:00 pm", "5 PM, 1 July, 1863", "5 PM, July 1, 1863"});
  expect_alike(kClock, {"12 AM, 2 July 1863", "midnight"});
  expect_alike("play 1 turn\ntrack x = @\nmeasure m = x is \"a\"", {"\"a\"", "\u201Ca\u201D"});
}

TEST(Typing, ATableCanBeLaidOutInManyWays) {
  constexpr std::string_view kUse =
      "play 1 turn\ntrack x: one of (dry, wet) = dry\nrule r { x = roll on t }\nmeasure m = x\n"
      "table t, rolling d100@";
  expect_alike(kUse, {"\n| roll | sky |\n| 1-70 | dry |\n| 71-100 | wet |",
                      "\n| roll | sky |\n| 71-00 | wet |\n| 01-70 | dry |",
                      "\n| D100 | sky |\n|:--|--:|\n| 1-70 | dry |\n| 71+ | wet |",
                      "\nroll\tsky\n1-70\tdry\n71-00\twet\n", "\n| dry | wet |\n| 1-70 | 71-00 |"});
  std::string text = "sides Red\n" + std::string(kUse);
  text.pop_back();
  EXPECT_EQ(results_of(text + " from \"t.csv\"",
                       {{"t.csv", "Weather;\r\n;\r\nRoll;sky\r\n1-70;dry\r\n71-00;wet\r\n"}}),
            results_of(text + "\n| dry | wet |\n| 1-70 | 71-00 |"));
}

TEST(Typing, WhatCannotBeToldApartHasItsCauseNamed) {
  for (const auto& [cell, cause] : {std::pair("5-Oct", "spreadsheet"),
                                    {"05.10.2026", "spreadsheet"},
                                    {"l-3", "letter l"},
                                    {"1O", "letter O"}}) {
    std::string text(kScore);
    const Rules rules = Rules::from_text(text.replace(text.find('@'), 1, cell));
    EXPECT_THAT(rules.messages(), HasSubstr(cause));
    EXPECT_EQ(rules.compilation().diagnostics.size(), 1U) << rules.messages();
  }
}

std::string utf16(const std::string& latin1, bool is_big_endian) {
  std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : latin1) bytes += is_big_endian ? "\0"s + letter : letter + "\0"s;
  return bytes;
}

TEST(Typing, ARosterCanBeSavedInManyWays) {
  const std::string rules =
      "sides Red\nplay 1 turn\nkind Unit { top_speed: cm }\nroster Unit from \"u.csv\"\n"
      "measure m = total top_speed among Unit";
  const std::string tabbed = "name\ttop_speed\r\nB\xE9ru, 2nd\t2.5\r\n";
  const std::vector<std::string> forms{
      "name,top_speed\n\"B\u00E9ru, 2nd\",2.5cm\n",
      "\uFEFFOrder of battle;\r\n;\r\nTop Speed;NAME\r\n2,5;B\u00E9ru, 2nd\r\n;\r\n",
      "sep=;\nname;top_speed\n\nB\xE9ru, 2nd;2,5 cm\n",
      tabbed,
      utf16(tabbed, false),
      utf16(tabbed, true)};
  for (const std::string& form : forms) {
    const Rules read({.ruleset = "test.rules"}, {{"test.rules", rules}, {"u.csv", form}});
    EXPECT_THAT(read.program().kinds[1].entities, ElementsAre("B\u00E9ru, 2nd"));
    EXPECT_EQ(results_of(rules, {{"u.csv", form}}), results_of(rules, {{"u.csv", forms.front()}}));
  }
}

TEST(Typing, ARulesetTakesTheSameEncodings) {
  const std::string latin1 = "sides Fran\xE7\x61is\r\nplay 2 turns\r\n";
  for (const std::string& text : {latin1, utf16(latin1, false), utf16(latin1, true)})
    EXPECT_THAT(Rules::from_text(text).program().kinds[0].entities, ElementsAre("Fran\u00E7ais"));
}

TEST(Typing, MistakesOfEachSortComeInOneRunAndCauseNoOthers) {
  const Rules rules = Rules::from_text(
      "sides Red\nplay 4 turns\ntrack hits = = 0\nrule firing { hits += 1 }\n"
      "table t, rolling d6\n| roll | x |\n| 1-2 | 1 |\n| 4-6 | 2 |\n"
      "measure a = oops\nmeasure b = 3cm + 1\nmeasure c = hits\n");
  std::vector<Code> codes;
  for (const Diagnostic& each : rules.compilation().diagnostics) codes.push_back(each.code);
  EXPECT_THAT(codes, ::testing::UnorderedElementsAre(Code::Syntax, Code::Gap, Code::UnknownName,
                                                     Code::WrongType))
      << rules.messages();
}

}  // namespace
}  // namespace muster::testing
