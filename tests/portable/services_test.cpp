// Every job, with files in memory, one thread and no JIT. This program links the services and
// nothing that knows the machine.

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <memory>

#include "services/analysis/diff.h"
#include "services/analysis/run.h"
#include "services/analysis/sweep.h"
#include "services/authoring/check.h"
#include "services/authoring/format.h"
#include "services/authoring/listing.h"
#include "services/authoring/new_scenario.h"
#include "services/editor/document.h"
#include "services/play/from_here.h"
#include "services/play/saved_game.h"
#include "services/queries/row_answers.h"
#include "services/report/arrival_sheets.h"
#include "services/report/report.h"
#include "services/results/description.h"
#include "services/results/merge.h"
#include "services/results/write.h"
#include "services/rule_tests/test_run.h"
#include "services/strategy/best.h"
#include "services/tuning/tuned_mod.h"
#include "services/umpire/umpire.h"

namespace muster {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using enum OutputFormat;

constexpr const char* kSystem = R"(ruleset "Reserves"
setting needed: 1 to 6 = 5
kind Unit {
  side: Side
  here = no
}
event alarm(loudness: 1 to 3)
track alarms = 0
rule count_alarms when alarm { alarms += loudness }
define arrives(die: 1 to 6) = die is at least needed
rule arrival { for unit in Unit where not here { unit.here = arrives(d6) } }
measure arrival of Unit = first turn when here
)";

constexpr const char* kBattle = R"(ruleset "Ford & <Bridge>" extends "reserves"
sides Red, Blue
play 3 turns
roster Unit from "army.csv"
test "a six arrives" {
given rolls 6, 1
after turn 1 expect Guards.here
}
)";

class Portable : public ::testing::Test {
 protected:
  SharedRules battle(Request request = {}) const {
    request.ruleset = "club/battle";
    SharedRules rules = compile_rules(platform, request);
    rules->demand_sound();
    return rules;
  }

  Platform platform{std::make_shared<MemoryFiles>(std::map<std::string, std::string>{
                        {"systems/reserves.rules", kSystem},
                        {"club/battle.rules", kBattle},
                        {"club/army.csv", "id,side\nGuards,Red\nLancers,Blue\n"},
                        {"club/easy.rules", "mod \"Easy\" for \"battle\"\nset needed = 2\n"}}),
                    {"systems"}};
};

double first_turn_chance(const Results& results) {
  return results.distributions.front().chance_of(1);
}

TEST_F(Portable, ChecksAndDescribes) {
  const CheckedRules checked = check_rules(platform, {"club/battle", "reservs"}, {});
  EXPECT_FALSE(checked.are_sound());
  EXPECT_THAT(checked.as_text(false), HasSubstr("is sound: 3 turns, 2 of Unit"));
  EXPECT_THAT(checked.as_json(), HasSubstr("Did you mean 'reserves'?"));
  EXPECT_THAT(description_as_text(*battle()), HasSubstr("needed"));
  EXPECT_THAT(list_program(*battle(), Listing::AsBatchesRunIt), HasSubstr("roll d6"));
}

TEST_F(Portable, SolvesAndSweeps) {
  EXPECT_DOUBLE_EQ(first_turn_chance(solve_rules(*battle(), {}).results), 1.0 / 3);
  const Sweep sweep = sweep_rules(battle(), {"needed=1..6"}, SolverOptions{});
  ASSERT_EQ(sweep.runs.size(), 6U);
  for (int needed = 1; needed <= 6; ++needed)
    EXPECT_DOUBLE_EQ(first_turn_chance(sweep.runs[needed - 1]), (7.0 - needed) / 6);
  EXPECT_THROW(sweep_rules(battle(), {"needed=7"}, SolverOptions{}), Unsound);
  EXPECT_THROW(sweep_rules(battle(), {"wanted=1"}, SolverOptions{}), JobFailure);
}

TEST_F(Portable, TunesAndWritesAMod) {
  const Tuning tuning = tune_rules(battle(), {{"needed=1..7"}, "arrival of Guards is 1", "1/2"});
  EXPECT_EQ(tuning.runs.front().swept, (SweptValues{{"needed", "4"}}));
  EXPECT_EQ(tuning.troubles.left_out.size(), 1U);
  EXPECT_THAT(tuned_mod(tuning, *platform.files, "club/even.rules"),
              HasSubstr("for \"battle\"\n\nset needed = 4\n"));
}

TEST_F(Portable, FindsBestChoices) {
  const Platform gambling{std::make_shared<MemoryFiles>(std::map<std::string, std::string>{
      {"bet.rules",
       "sides Red, Blue\nplay 1 turn\ntrack score = 0\npolicy bet: no\n"
       "rule betting { score = if Red chooses bet then d6 else 3 }\n"}})};
  const BestChoices best =
      find_best_choices(*compile_rules(gambling, {"bet.rules"}), {"Red", "score"});
  EXPECT_DOUBLE_EQ(best.strategy.value.low.value, 3.5);
  EXPECT_THAT(best.write(AsText), HasSubstr("Red chooses bet: yes"));
}

TEST_F(Portable, SimulatesOnTheCallersThreadHoweverManyAreAskedFor) {
  Batch batch{{}, kMostGames, Engine::Auto, 8};
  batch.progress = [](uint64_t, uint64_t) {
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}), 1);
    return false;
  };
  const Results stopped = simulate_rules(*battle(), batch).value();
  EXPECT_TRUE(stopped.interrupted);
  EXPECT_EQ(stopped.engine, Engine::Interpreter);
  EXPECT_NEAR(first_turn_chance(stopped), 1.0 / 3, 3 * stopped.margin(1.0 / 3));
}

TEST_F(Portable, SaysThatItHasNoJit) {
  try {
    simulate_rules(*battle(), {{}, 10, Engine::Jit});
    FAIL();
  } catch (const NoJit& refusal) {
    EXPECT_THAT(refusal.what(), HasSubstr("built without LLVM"));
  }
  EXPECT_THROW(list_program(*battle(), Listing::MachineCode), NoJit);
}

TEST_F(Portable, MergesShards) {
  const auto shard = [&](uint64_t first, uint64_t games) {
    return simulate_to_the_end(*battle(), {{1, first}, games}, {});
  };
  Sources sources;
  const std::vector texts{sources.add("a", results_as_json(shard(1, 40))),
                          sources.add("b", results_as_json(shard(41, 60)))};
  EXPECT_EQ(write_results(merge_shards(sources, texts), AsCsv),
            write_results({shard(1, 100)}, AsCsv));
}

TEST_F(Portable, ComparesAndReportsOnAMod) {
  const SharedRules easy = battle({.mods = {"club/easy"}});
  const Diff diff = diff_rules(*battle(), *easy, {});
  EXPECT_DOUBLE_EQ(first_turn_chance(*diff.after), 5.0 / 6);
  EXPECT_THAT(diff.write(AsText), HasSubstr("arrival of Guards"));
  const std::string page = make_report(easy, {});
  EXPECT_THAT(page, HasSubstr("Easy sets needed to 2."));
  EXPECT_THAT(page, HasSubstr("<h1>Ford &#38; &#60;Bridge&#62;</h1>"));
}

TEST_F(Portable, RunsAndSchedulesOneGame) {
  const SharedRules certain = battle({.settings = {"needed=1"}});
  EXPECT_THAT(run_game(*certain, {}, std::nullopt, AsText).text, HasSubstr("Guards: turn 1"));
  const ArrivalSheets sheets = roll_schedule(*certain, {}, certain->side_named("Blue"));
  EXPECT_THAT(sheets.write(AsText), HasSubstr("turn 1  arrival of Lancers"));
  EXPECT_THAT(sheets.write(AsHtml), Not(HasSubstr("Guards")));
}

TEST_F(Portable, FormatsTestsAndStartsAScenario) {
  const FormattedRules tidy = format_rules(platform, {.ruleset = "club/battle"});
  EXPECT_TRUE(tidy.has_changed);
  EXPECT_THAT(tidy.text, HasSubstr("\n  given rolls 6, 1\n"));
  EXPECT_EQ(run_tests(platform, {"club/battle"}, {}).as_text(), "1 passed, 0 failed\n");
  EXPECT_EQ(run_tests(platform, {"club/battle"}, {.facts = {"nonsense=1"}}).failed, 1U);
  const NewScenario made =
      new_scenario(platform, *compile_rules(platform, {.ruleset = "reserves"}), "club/new.rules");
  EXPECT_THAT(made.text, HasSubstr("extends \"reserves\""));
  EXPECT_TRUE(made.rules->is_sound());
}

TEST_F(Portable, AnswersRowsAsTheirTextArrives) {
  RowAnswers answers(battle(), {"arrives", "rows"});
  EXPECT_EQ(answers.take("di").text, "");
  EXPECT_EQ(answers.take("e\n4\n5").text, "die,arrives,problem\n4,no,\n");
  EXPECT_EQ(answers.take("").text, "5,yes,\n");
}

TEST_F(Portable, UmpiresWithoutWaitingAndGoesOnFromTheSavedGame) {
  Session session(battle(), {}, true);
  Umpire umpire(session, std::nullopt);
  umpire.take("alarm");
  EXPECT_THAT(umpire.page().prompt, HasSubstr("loudness"));
  EXPECT_FALSE(umpire.has_changed_game());
  umpire.take("2");
  EXPECT_TRUE(umpire.has_changed_game());
  umpire.take("show alarms");
  EXPECT_EQ(umpire.page().text, "  2\n");
  while (!session.question()) umpire.take("step");
  EXPECT_THAT(umpire.page().prompt, HasSubstr("Roll d6 for Guards"));
  umpire.take("6");
  umpire.take("1");

  Sources sources;
  const auto opened = load_game(sources, sources.add("saved", save_game(session)), {});
  EXPECT_EQ(
      first_turn_chance(solve_rules(*rules_from_here(*opened, std::nullopt, {}, 1), {}).results),
      1);
}

TEST_F(Portable, HelpsAnEditor) {
  editor::Document document(platform.library(), "club/battle.rules", nullptr);
  EXPECT_TRUE(document.diagnostics().empty());
  const std::vector<Span> found = document.definitions(document.text().find("here"));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(document.sources().position(found.front()), "systems/reserves.rules:5:3");
}

TEST_F(Portable, StopsLongJobsWhenItIsTold) {
  const Progress stop = [](uint64_t, uint64_t) { return false; };
  const Sweep sweep = sweep_rules(battle(), {"needed=1..6"}, Batch{{}, 10}, stop);
  EXPECT_TRUE(sweep.was_stopped);
  EXPECT_EQ(sweep.runs.size(), 1U);
  EXPECT_THROW(make_report(battle(), {.progress = stop}), Cancelled);
  EXPECT_THROW(roll_schedule(*battle(), {}, std::nullopt, stop), Cancelled);
  EXPECT_THROW(run_tests(platform, {"club/battle"}, {}, stop), Cancelled);
}

}  // namespace

}  // namespace muster
