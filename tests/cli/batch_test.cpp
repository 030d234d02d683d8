// `eval`, `describe`, `merge` and `simulate --each-game`.
#include <gmock/gmock.h>

#include "services/formats/json.h"
#include "tests/support/command.h"
#include "tests/support/playable.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

class Eval : public ::testing::Test {
 protected:
  Finished eval(const std::string& query, const std::string& input, const Words& more = {},
                const std::string& ruleset = "epic/reserves") const {
    folder.write("rows", input);
    return run_muster(Words{"eval", ruleset, query, "--input", "rows"} + more, folder.path());
  }

  Scratch folder;
};

TEST_F(Eval, AnswersTheRowsAroundABadOne) {
  const Finished finished = eval("arrival_roll.needs",
                                 "id,turn,speed\r\n\"Two\r\nlines\",2,25\r\n\r\n=1+1,3,flyer\r\nc,"
                                 "2,fast\r\nd,2\r\ne,9,30.5cm");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.out,
            "id,turn,speed,needs,problem\nTwo  lines,2,25,4+,\n'=1+1,3,flyer,2+,\n"
            "c,2,fast,,\"'speed' has to be a distance in cm or 'flyer', not 'fast'.\"\n"
            "d,2,,,\"It has 2 cells, but the header has 3.\"\ne,9,30.5cm,2+,\n");
  EXPECT_THAT(finished.err, StartsWith("rows:6:1: error: Row 3: 'speed' has to be"));
}

TEST_F(Eval, ReadsSemicolonsWithDecimalCommas) {
  EXPECT_EQ(eval("arrival_roll.with_roll", "\uFEFFspeed;turn;roll\n30,5;2;3\n30;2;3\n",
                 {"--format", "json"})
                .out,
            R"({"speed":"30,5","turn":"2","roll":"3","arrival_roll":true})"
            "\n"
            R"({"speed":"30","turn":"2","roll":"3","arrival_roll":false})"
            "\n");
}

TEST_F(Eval, TakesOddsAsAHeadingOrAsStrengths) {
  const std::string assault = project_root() / "examples/assault.rules";
  EXPECT_THAT(eval("combat.with_roll", "odds,roll\n3:2,6\n", {}, assault).out,
              HasSubstr("\n3:2,6,D1,\n"));
  EXPECT_THAT(
      eval("combat.with_roll", "attack,defence,shift,roll\n7,4,,6\n7,4,1,6\n", {}, assault).out,
      HasSubstr("\n7,4,,6,D1,\n7,4,1,6,D2,\n"));
}

TEST_F(Eval, SaysWhyARowDoesNotMeetARequirement) {
  const Finished finished =
      eval("speed_given", "{\"speed\": null, \"flyer\": true}\n{\"tag\": [1]}\n");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(
      finished.out,
      R"({"speed":null,"flyer":true,"met":true})"
      "\n"
      R"({"tag":[1],"met":false,"problem":"This row needs a speed, since it is neither a flyer nor embarked."})"
      "\n");
}

TEST_F(Eval, GivesEveryColumnOfATable) {
  EXPECT_EQ(eval("victory", "losses\n2\n", {}, "fow/arnhem").out,
            "losses,name,winner_points,loser_points,problem\n2,Major Victory,5,2,\n");
}

TEST_F(Eval, RollsTheSameForARowHoweverTheInputIsCut) {
  std::string rows;
  for (int row = 0; row < 20'000; ++row) rows += "25,2\n";
  const std::string whole =
      eval("arrival_roll", "speed,turn\n" + rows, {"--seed", "9", "--engine", "jit"}).out;
  const std::string tail = eval("arrival_roll", "speed,turn\n" + rows.substr(rows.size() - 500),
                                {"--seed", "9", "--first-row", "19901", "--engine", "interpreter"})
                               .out;
  EXPECT_TRUE(whole.ends_with(tail.substr(tail.find('\n'))));
  EXPECT_NE(whole, eval("arrival_roll", "speed,turn\n" + rows).out);
}

TEST_F(Eval, RefusesColumnsThatItWouldMisread) {
  EXPECT_THAT(eval("arrival_roll", "sped,turn\n").err,
              StartsWith("rows:1:1: error: There is no column 'speed', only 'sped'."));
  EXPECT_THAT(eval("speed_given", "speed,flier\n").err,
              HasSubstr("'flier' looks like a slip for 'flyer'"));
  EXPECT_THAT(eval("arrival_rol", "speed\n").err, HasSubstr("Did you mean 'arrival_roll'?"));
  EXPECT_THAT(eval("arrival_roll", "").err, HasSubstr("is empty"));
  EXPECT_THAT(eval("arrival_roll", "speed,turn\n\"" + std::string(3'000'000, 'x')).err,
              HasSubstr("line 2 of 'rows' is longer"));
}

TEST(Describe, ListsWhatARulesetOffers) {
  const Json described = Json::parse(
      run_muster({"describe", "cwb/seven_pines", "--set", "entry_capacity=2", "--format", "json"})
          .out);
  EXPECT_EQ(described["settings"][1]["value"], 2);
  EXPECT_EQ(described["kinds"][1]["entities"][1]["id"], "Sumner");
  EXPECT_EQ(described["events"][0]["values"][1]["type"]["unit"], "hexes");
  EXPECT_EQ(described["choices"][0]["name"], "entry_order");
  EXPECT_EQ(described["measures"][0]["timing"], "first_turn_when");
  EXPECT_THAT(run_muster({"describe", "cwb/seven_pines"}).out,
              HasSubstr("stage_roll, which rolls\n    takes\n      stage:"));
}

TEST(EachGame, HasTheValuesThatRunShows) {
  const Words asked{"simulate",
                    "examples/epic_reserves.rules",
                    "--each-game",
                    "--games",
                    "300",
                    "--first-game",
                    "40",
                    "--threads",
                    "3"};
  const std::string lines = run_muster(asked + Words{"--format", "json", "--engine", "jit"}).out;
  EXPECT_EQ(lines, run_muster(asked + Words{"--format", "json", "--engine", "interpreter"}).out);
  EXPECT_EQ(std::ranges::count(lines, '\n'), 300);
  const Json last = Json::parse(lines.substr(lines.rfind('{')));
  EXPECT_EQ(last["game"], 339);
  const Json run = Json::parse(
      run_muster({"run", "examples/epic_reserves.rules", "--game", "339", "--format", "json"}).out);
  for (const Json& measure : run["measures"])
    EXPECT_EQ(last.at("arrival of " + measure["subject"].get<std::string>()), measure["value"]);
  EXPECT_THAT(run_muster(asked).out, StartsWith("game,arrival of Armoured company,"));
}

class Merge : public ::testing::Test {
 protected:
  std::string shard(const Words& rules, int first, int games) {
    const std::string path = (folder.path() / (std::to_string(++shards) + ".json")).string();
    const Finished finished =
        run_muster(Words{"simulate", "--format", "json", "--output", path, "--first-game",
                         std::to_string(first), "--games", std::to_string(games)} +
                   rules);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return path;
  }

  void expect_as_one_run(const Words& rules) {
    const Words parts{shard(rules, 62, 39), shard(rules, 1, 1), shard(rules, 2, 60)};
    for (const char* format : {"json", "csv", "text"}) {
      std::string whole = run_muster(Words{"simulate", "--games", "100", "--engine", "interpreter",
                                           "--format", format} +
                                     rules)
                              .out;
      const std::string engine = ", on the interpreter";
      if (whole.find(engine) != std::string::npos) whole.erase(whole.find(engine), engine.size());
      EXPECT_EQ(run_muster(Words{"merge", "--format", format} + parts).out, whole) << rules.front();
    }
  }

  Scratch folder;
  int shards = 0;
  Words pines{"cwb/seven_pines"};
};

TEST_F(Merge, GivesTheBytesOfOneLongRun) {
  for (const Playable& each : all_playable()) {
    if (each.request.ruleset.ends_with(".rules") && !each.name.starts_with("rulesets_cwb"))
      expect_as_one_run({each.request.ruleset});
  }
  expect_as_one_run({"cwb/gettysburg"});
  expect_as_one_run({"cwb/seven_pines", "--given", "Magruder.status is arrived by turn 30"});
  expect_as_one_run({"examples/flank_march.rules", "--sweep", "red_cards=5..6"});
}

TEST_F(Merge, NamesAGapThatALaterShardCanFill) {
  const std::string gapped = (folder.path() / "gapped.json").string();
  const Finished first = run_muster(
      {"merge", shard(pines, 1, 10), shard(pines, 31, 10), "--format", "json", "--output", gapped});
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.err,
              HasSubstr("No shard has games 11 to 30. They are --first-game 11 --games 20"));
  EXPECT_THAT(run_muster({"merge", gapped}).out,
              HasSubstr("20 games of seed 1, numbers 1 to 40 without 11 to 30"));
  EXPECT_EQ(run_muster({"merge", gapped, shard(pines, 11, 20), "--format", "json"}).out,
            read_file(shard(pines, 1, 40)));
}

TEST_F(Merge, RefusesWhatIsNotPartOfTheSameRun) {
  const std::string first = shard(pines, 1, 10);
  const auto refusal = [&](const std::string& other) {
    const Finished finished = run_muster({"merge", first, other});
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.out, "");
    return finished.err;
  };
  EXPECT_THAT(refusal(shard(pines, 8, 10)), HasSubstr("Games 8 to 10 are in " + first + " too"));
  EXPECT_THAT(refusal(shard(pines + Words{"--seed", "2"}, 11, 5)), HasSubstr("of seed 2"));
  EXPECT_THAT(refusal(shard(pines + Words{"--set", "entry_capacity=2"}, 11, 5)),
              HasSubstr("This has entry_capacity=2, but"));
  EXPECT_THAT(refusal(shard(pines + Words{"--mod", "examples/mods/bad_roads"}, 11, 5)),
              HasSubstr("other rules"));
  EXPECT_THAT(
      refusal(shard(pines + Words{"--event", "fired on: turn=2, side=Union, range=1"}, 11, 5)),
      HasSubstr("was run with --event"));
  EXPECT_THAT(refusal(folder.write(
                  "odds.json", run_muster({"odds", "cwb/seven_pines", "--format", "json"}).out)),
              HasSubstr("Only simulations"));

  std::string text = read_file(shard(pines, 11, 5));
  EXPECT_THAT(refusal(folder.write("cut.json", text.substr(0, 300))), HasSubstr("is cut short"));
  EXPECT_THAT(
      refusal(folder.write("odd.json", text.replace(text.rfind("\"count\":"), 8, "\"count\":1"))),
      HasSubstr("do not add up"));
  EXPECT_EQ(run_muster({"merge", first,
                        shard({(project_root() / "rulesets/cwb/seven_pines.rules").string(),
                               "--set", "hidden_staging=no"},
                              11, 5)})
                .status,
            0);
}

TEST(Sweep, GivesTheChanceOfItsConditionInEachRun) {
  const std::string text = run_muster({"odds", "examples/flank_march.rules", "--sweep",
                                       "red_cards=0,6", "--given", "turn is 10"})
                               .out;
  EXPECT_THAT(text, HasSubstr("red_cards=0: Given turn is 10"));
  EXPECT_THAT(text, HasSubstr("red_cards=6: Given turn is 10"));
}

}  // namespace
}  // namespace muster::testing
