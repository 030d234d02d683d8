#include <gmock/gmock.h>

#include "native/accelerators.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Rules with_roster(const std::string& csv) {
  return Rules({.ruleset = "cwb/gettysburg", .rosters = {"Force=army.csv"}}, {{"army.csv", csv}});
}

TEST(Roster, FromAFileReplacesTheKindsOwn) {
  const Rules rules = with_roster(
      "\uFEFFname,side,stage\r\n\"Hill, \"\"A.P.\"\"\",Confederate,1\r\n\r\n,,\r\n Буфорд , Union "
      ", 4");
  EXPECT_THAT(rules.program().kinds[1].entities, ElementsAre("Hill, \"A.P.\"", "Буфорд"));
  EXPECT_THAT(rules.program().kinds[1].sides, ElementsAre(1, 0));
}

TEST(Roster, CanHaveSemicolonsOrTabsAndSpareSeparators) {
  for (const char* csv :
       {"name;side;stage;;\nHill, AP;Union;1;;\n", "name\tside\tstage\nHill, AP\tUnion\t1\t\n"}) {
    EXPECT_THAT(with_roster(csv).program().kinds[1].entities, ElementsAre("Hill, AP"));
  }
}

// The last two bytes of the first name happen to be a character of UTF-8.
TEST(Roster, ThatIsNotUtf8IsWindows1252UnlessItIsMarked) {
  const std::string csv =
      "name,side,stage\n\x93"
      "COND\xC9\x94,Union,1\nB\xE9ru,Union,1\n";
  EXPECT_THAT(with_roster(csv).program().kinds[1].entities, ElementsAre("“CONDÉ”", "Béru"));
  EXPECT_THAT(with_roster("\uFEFF" + csv).messages(), HasSubstr("[encoding]"));
}

TEST(Roster, MayHaveNoLines) {
  const Rules rules = with_roster("name,side,stage\n");
  EXPECT_EQ(Simulator(rules.program(), native::accelerators()).simulate({{}, 3, Engine::Jit}).games,
            3U);
}

TEST(Roster, HasEachBadCellReportedAtItsPlace) {
  const std::string messages =
      with_roster("name,side,stage\n\"Hill, AP\",Onion,1\nEwell,Union,5\n").messages();
  EXPECT_THAT(messages, StartsWith("army.csv:2:12: error: 'side' has to be a side, and there is "
                                   "none called 'Onion'. Did you mean 'Union'?"));
  EXPECT_THAT(messages,
              HasSubstr("army.csv:3:13: error: 'stage' has to be a number from 1 to 4, not '5'."));
}

TEST(Roster, WithAWrongHeadingGetsOneMessage) {
  const Rules rules = with_roster("name,sied,stage\nHill,Union,1\nEwell,Union,2\n");
  EXPECT_THAT(rules.messages(), StartsWith("army.csv:1:6: error: Force has no field 'sied' that a "
                                           "roster can set. Did you mean 'side'?"));
  EXPECT_EQ(rules.compilation().diagnostics.size(), 1U);
}

TEST(Roster, ThatIsMalformedSaysHow) {
  EXPECT_THAT(with_roster("name,side,stage\nHill, AP,Union,1\n").messages(),
              HasSubstr("army.csv:2:1: error: This line has 4 cells"));
  EXPECT_THAT(with_roster("name,side,stage\n\"Hill,Union,1\n").messages(),
              HasSubstr("army.csv:2:1: error: This cell's quotation mark is never closed"));
  EXPECT_THAT(with_roster("").messages(), HasSubstr("This file is empty"));
  EXPECT_THAT(with_roster("name,side,stage\nHill,,1\n").messages(),
              HasSubstr("army.csv:2:1: error: Hill needs 'side'"));
}

TEST(Roster, SaysWhatItPassesOver) {
  const Rules rules =
      with_roster("Buford,Union,2,0\nForce,Side,Stage,Size\nHill,Union,1,9\nTotal,,,9\n");
  EXPECT_THAT(rules.program().kinds[1].entities, ElementsAre("Hill"));
  EXPECT_THAT(rules.messages(), StartsWith("army.csv:1:1: warning: This row is above the header"));
  EXPECT_THAT(rules.messages(), HasSubstr("army.csv:2:18: warning: Force has no field for this "
                                          "column, so it is passed over: 'Size'."));
  EXPECT_THAT(rules.messages(), HasSubstr("army.csv:4:1: warning: This line is taken for a total"));
}

TEST(Roster, InAnotherFormatHasItNamed) {
  EXPECT_THAT(with_roster("<roster>\n <force name=\"Hill\"/>\n</roster>").messages(),
              HasSubstr("'army.csv' is XML. Export it as CSV"));
  EXPECT_THAT(with_roster("[\n {\"name\": \"Hill\"}\n]").messages(),
              HasSubstr("'army.csv' is JSON"));
  EXPECT_THAT(with_roster(std::string("PK\x03\x04\0\0", 6)).messages(),
              HasSubstr("'army.csv' is a workbook"));
}

TEST(Roster, InMarkdownHasToSayWhichTableItIs) {
  EXPECT_THAT(
      with_roster("# Union\n| name |\n|-|\n| A |\n\n# The South\n| name |\n|-|\n| B |\n")
          .messages(),
      HasSubstr("army.csv has 2 tables. To say which, end its name with #union or #the-south."));
  EXPECT_THAT(
      with_roster("name|side|stage\n-|-|-\nA|Union|1\n\nB|Union|1\n").program().kinds[1].entities,
      ElementsAre("A", "B"));
}

TEST(Roster, LineThatBreaksARequirementIsPointedAt) {
  const std::string messages =
      with_roster("name,side,stage\nHill,Union,\nEwell,Union,\n").messages();
  EXPECT_THAT(messages, HasSubstr("army.csv:2:1: error: Hill needs either a stage or a set_time"));
  EXPECT_THAT(messages, HasSubstr("army.csv:3:1: error: Ewell needs either a stage or a set_time"));
}

TEST(Roster, CanLiveInAFileBesideTheRuleset) {
  const Rules rules({.ruleset = "club/game.rules"},
                    {{"club/game.rules", "kind Unit\nroster Unit from \"units.csv\""},
                     {"club/units.csv", "name\nGuards\n"}});
  EXPECT_THAT(rules.program().kinds[1].entities, ElementsAre("Guards"));
}

}  // namespace
}  // namespace muster::testing
