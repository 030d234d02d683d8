#include <gmock/gmock.h>

#include "services/results/results_json.h"
#include "tests/support/command.h"

namespace muster::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Json json_from(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--format", "json"});
  return Json::parse(run_muster(arguments).out);
}

TEST(Text, GivesArrivalsByTheClockWithTheirSamplingError) {
  const std::string out =
      run_muster({"simulate", "rulesets/cwb/gettysburg.rules", "--games", "200,000"}).out;
  EXPECT_THAT(out, ContainsRegex("10th percentile +median +90th percentile +never"));
  EXPECT_THAT(out, ContainsRegex("Barlow, 1-11 +9:00 AM, 1 Jul +9:30 AM, 1 Jul +11:00 AM, 1 Jul"));
  EXPECT_THAT(out, ContainsRegex("Naglee Division [^\n]* 9\\.[0-9]% ±0\\.13"));
}

TEST(Text, SaysWhatTheResultsRestOnAndHowToChangeIt) {
  const std::string event = "fired on: turn=1, side=Union, range=3 hexes";
  const std::string out = run_muster({"simulate", "cwb/seven_pines", "--games", "10"}).out;
  EXPECT_THAT(out, HasSubstr("The event 'fired on' never happens, so it never starts rolling for "
                             "Union.\n    To change that: --event '" +
                             event + "'"));
  EXPECT_THAT(run_muster({"simulate", "cwb/seven_pines", "--games", "10", "--event", event}).out,
              Not(HasSubstr("never happens")));

  const std::string victory =
      run_muster({"simulate", "examples/arnhem_victory.rules", "--games", "10"}).out;
  EXPECT_THAT(victory, HasSubstr("Bridge.taken_by_axis = yes, from turn 6, with chance 1 in 8"));
  EXPECT_THAT(victory, HasSubstr("The choice rush is always: rushing."));
  EXPECT_THAT(victory, HasSubstr("still_playing"));
}

TEST(Json, HasTheFixedFields) {
  const Json result = json_from(
      {"simulate", "cwb/seven_pines", "--games", "1000", "--seed", "18446744073709551615"});
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["method"], "simulation");
  EXPECT_EQ(result["games"], 1000);
  EXPECT_EQ(result["seed"], UINT64_MAX);
  EXPECT_EQ(result["turn_times"][68], "8:00 PM, 1 Jun");
  EXPECT_EQ(
      result["measures"][1].dump(),
      R"({"name":"arrival","subject":"Sumner, 2 HQ/Supply, 2-2, 1-2","side":"Union","outcomes":[{"value":null,"probability":1.0,"count":1000}]})");
}

TEST(Run, ShowsTheGameThatASimulationCounted) {
  const Json run = json_from({"run", "cwb/gettysburg", "--seed", "9", "--game", "4321"});
  const Json counted = json_from({"simulate", "cwb/gettysburg", "--seed", "9", "--first-game",
                                  "4321", "--games", "1", "--engine", "jit"});
  ASSERT_EQ(run["measures"].size(), 53U);
  for (size_t force = 0; force < 53; ++force) {
    EXPECT_EQ(run["measures"][force]["value"], counted["measures"][force]["outcomes"][0]["value"]);
  }
  EXPECT_THAT(run_muster({"run", "cwb/gettysburg"}).out,
              ContainsRegex("Barlow, 1-11: rolls 2d6 = [0-9]+ \\([1-6]\\+[1-6]\\) on stage_roll "
                            "for stage 1: [-0-9]+ is "));
}

TEST(Facts, FromTheCommandLineReplaceThoseAssumed) {
  const Json result =
      json_from({"simulate", "examples/arnhem_victory.rules", "--games", "100", "--fact",
                 "Bridge.taken_by_axis=yes, turn=3", "--fact", "Bridge.nearest_axis_team=0cm"});
  EXPECT_EQ(result["measures"][2]["outcomes"].dump(),
            R"([{"value":"Axis","probability":1.0,"code":1,"count":100}])");
}

TEST(Campaign, TakesOneBattlesWinnerIntoTheNext) {
  const Json first =
      json_from({"run", "examples/pre_battle.rules", "--fact", "battle_winner=Loser, turn=12"});
  const std::string winner = first["measures"].back()["value"];
  EXPECT_THAT(
      run_muster({"run", "examples/pre_battle.rules", "--set", "last_winner=" + winner}).out,
      ::testing::AllOf(HasSubstr("Loser: rolls d8"), HasSubstr("Winner: rolls d6")));
}

TEST(Names, StayTextInASpreadsheetAndOnATerminal) {
  const Scratch folder;
  const std::string roster =
      "Force=" + folder.write("army.csv", "name,side,set_time\n\"=SUM(A1), \x1b[2J\",Union,6 AM\n");
  const auto output = [&](const std::string& command, const std::string& format) {
    std::vector<std::string> arguments{command, "cwb/seven_pines", "--roster",
                                       roster,  "--format",        format};
    if (command == "simulate") arguments.insert(arguments.end(), {"--games", "2"});
    return run_muster(arguments).out;
  };
  EXPECT_EQ(
      output("simulate", "csv"),
      "measure,subject,side,turn,value,time,probability,cumulative,count\narrival,\"'=SUM(A1), "
      "\uFFFD[2J\",Union,,1,\"6:00 AM, 31 May\",1,1,2\n");
  for (const char* command : {"run", "simulate"}) {
    for (const char* format : {"text", "json", "csv"}) {
      EXPECT_THAT(output(command, format),
                  ::testing::AllOf(HasSubstr("SUM(A1)"), Not(HasSubstr("\x1b"))));
    }
  }
}

TEST(Measures, OfEachSortKeepTheirTypesInJson) {
  const Scratch folder;
  const Json result = json_from(
      {"simulate",
       folder.write("m.rules",
                    "play 2 turns\nmeasure reach = 2.5cm\nmeasure late = turn is 2 each turn\n"),
       "--games", "1"});
  EXPECT_EQ(result["measures"][0]["unit"], "cm");
  EXPECT_EQ(result["measures"][0]["outcomes"][0]["value"], 2.5);
  EXPECT_EQ(result["measures"][2]["turn"], 2);
  EXPECT_EQ(result["measures"][2]["outcomes"][0]["value"], true);
}

}  // namespace
}  // namespace muster::testing
