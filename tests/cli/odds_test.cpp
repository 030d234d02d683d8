#include <gmock/gmock.h>

#include "services/results/results_json.h"
#include "tests/support/command.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST(Odds, ComeAsFractionsWithRunningTotalsAndAMean) {
  const std::string deadline = "examples/mechanisms/deadline.rules";
  EXPECT_THAT(run_muster({"odds", deadline, "--fractions"}).out,
              HasSubstr("  turn 3: 2/9 (22.2%), by then 8/9\n  turn 4: 1/9 (11.1%), by then 1\n  "
                        "mean: 22/9 (2.444)\n"));
  EXPECT_THAT(run_muster({"odds", deadline}).out,
              ContainsRegex("Squad +- +66.7% +88.9% +100% +- +2.444"));
  const Json result =
      Json::parse(run_muster({"odds", deadline, "--fractions", "--format", "json"}).out);
  EXPECT_EQ(result["method"], "exact");
  EXPECT_FALSE(result.contains("games"));
  EXPECT_EQ(result["measures"][0]["outcomes"][1]["fraction"], "2/9");
  EXPECT_DOUBLE_EQ(result["measures"][0]["outcomes"][1]["cumulative"], 8.0 / 9);
}

TEST(Odds, CanBeGivenAConditionByATurn) {
  const std::vector<std::string> question{"examples/mechanisms/deadline.rules", "--given",
                                          "Squad.arrived by turn 3"};
  EXPECT_THAT(run_muster({"odds", question[0], question[1], question[2], "--fractions"}).out,
              ContainsRegex("which is so in 88.9% of games.*turn 2: 3/4"));
  const Json result = Json::parse(run_muster({"simulate", question[0], question[1], question[2],
                                              "--games", "9000", "--format", "json"})
                                      .out);
  EXPECT_NEAR(result["given"]["count"], 8000, 150);
  EXPECT_NEAR(result["measures"][0]["outcomes"][0]["probability"], 0.75, 0.025);
}

TEST(Odds, GivenTheImpossibleSaySo) {
  for (const char* command : {"odds", "simulate"}) {
    const Finished finished = run_muster(
        {command, "examples/mechanisms/deadline.rules", "--given", "Squad.arrived by turn 1"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, ContainsRegex("^--given:1:1: error: .*impossible"));
  }
}

TEST(Odds, PastTheLimitNameTheRuleAndStillGiveTheRest) {
  const Finished finished =
      run_muster({"odds", "cwb/champion_hill", "--mod", "examples/mods/random_events.rules",
                  "--max-states", "2000", "--format", "json"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err,
              ContainsRegex("The measure arrival of .* cannot be solved within 2,000 "
                            "positions.*tied together here, in 'rule random_events'"));
  EXPECT_THAT(
      finished.err,
      HasSubstr("muster simulate cwb/champion_hill --mod examples/mods/random_events.rules"));
  const Json result = Json::parse(finished.out);
  EXPECT_EQ(result["unsolved"].size() + result["measures"].size(), 21U);
  EXPECT_EQ(result["measures"].back()["name"], "leaders_hit");
}

TEST(Diff, PutsTheLargestChangeFirst) {
  const Scratch folder;
  const std::string mod = folder.write(
      "m.rules",
      "change Force Barlow: stage to 2\nchange Force Naglee: stage to 1\nremove Force Meade\n");
  const std::string out = run_muster({"diff", "cwb/gettysburg", "--mod", mod}).out;
  EXPECT_THAT(out,
              ContainsRegex("Meade.*after:  not there.*Naglee.*Barlow.*3 changed, 50 unchanged"));
  const Json result =
      Json::parse(run_muster({"diff", "examples/mechanisms/deadline.rules",
                              "examples/mechanisms/re_roll.rules", "--format", "json"})
                      .out);
  EXPECT_DOUBLE_EQ(result["changes"][0]["shift"], 2.0 / 9);
  EXPECT_EQ(run_muster({"diff", "cwb/gettysburg"}).status, 2);
}

TEST(Sweep, GivesOneTableOverSettingsAndChoices) {
  EXPECT_THAT(
      run_muster({"odds", "examples/arnhem_reserves.rules", "--sweep", "rush=no,yes"}).out,
      ContainsRegex(
          "last_arrival of Axis\n  rush=no +median turn 5[^\n]*\n  rush=yes +median turn 4"));
  const std::string csv =
      run_muster({"simulate", "examples/flank_march.rules", "--sweep", "red_cards=0..1", "--sweep",
                  "hesitant=no,yes", "--games", "10", "--format", "csv"})
          .out;
  EXPECT_THAT(csv, ContainsRegex("^red_cards,hesitant,measure,subject[^\n]*\n0,no,revealed,Left "
                                 "hook,Attacker,,,,1,1,10\n.*\n1,yes,arrival"));
  EXPECT_THAT(run_muster({"odds", "examples/flank_march.rules", "--sweep", "red_card=1..2"}).err,
              HasSubstr("Did you mean 'red_cards'?"));
}

TEST(RuleTest, OfAChanceFailsWithTheTrueFigure) {
  const Scratch folder;
  folder.write("t.rules",
               "play 1 turn\ntrack n = 0\nrule r { n = d6 }\ntest \"odds\" {\n  expect chance of n "
               "is over 4 = 0.333\n  expect mean of n = 3.4 within 5%\n}\n");
  const Finished finished = run_muster({"test", "t.rules"}, folder.path());
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out,
              ContainsRegex("t.rules:5:34: error: It is 1/3.*t.rules:6:22: error: It is 7/2"));
}

TEST(Odds, OfWordsEachTurnAreEachWordsChance) {
  EXPECT_THAT(run_muster({"odds", "tests/language/phrases.rules"}).out,
              ::testing::ContainsRegex(
                  "mood of A\n +steady +shaken +routed\n(.*\n){3}  turn 4 +25.0% +50.0% +25.0%\n"));
  const Scratch folder;
  run_muster({"report", "tests/language/phrases.rules", "--output", folder.path() / "a.html"});
  EXPECT_THAT(read_file(folder.path() / "a.html"),
              ::testing::ContainsRegex("Mood over time.*routed"));
}

}  // namespace
}  // namespace muster::testing
