#include "tests/benchmarks/workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/benchmarks/timing.h"
#include "tests/support/armies.h"
#include "tests/support/pool_questions.h"
#include "tests/support/vector_widths.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kGettysburgs = 12'800;

Staging staging_of(const ir::Program& program) {
  const auto stages = std::ranges::find(program.variables, "Force.stage", &ir::Variable::name);
  Staging staging{.turns = program.turns, .sides = program.kinds[stages->kind].sides};
  for (const int32_t stage : stages->initial) staging.stages.push_back(std::max(stage, 0));
  return staging;
}

Workload gettysburg() {
  Workload workload{"Gettysburg", compile_text(kGettysburg), kGettysburgs};
  const Staging staging = staging_of(workload.program);
  workload.yardsticks = {{"plain", std::bind_front(staged_plain, staging)},
                         {"tuned", std::bind_front(staged_tuned, staging)},
                         {"skipping", std::bind_front(staged_skipping, staging)},
                         {"lanes", std::bind_front(staged_lanes, staging)}};
  for (const int32_t lanes : testing::kVectorWidths)
    workload.yardsticks[in_lanes("sets", lanes)] = std::bind_front(staged_sets, staging, lanes);
  std::erase_if(workload.yardsticks, [](const auto& each) { return each.second(0).empty(); });
  return workload;
}

Workload with_random_events() {
  ir::Program program = compile_text(kGettysburg, {.mods = {"examples/mods/random_events.rules"}});
  const Staging staging = staging_of(program);
  return {"Gettysburg with random_events",
          std::move(program),
          kGettysburgs,
          {{"tuned", std::bind_front(random_events_by_hand, staging)}}};
}

Workload with_entry_capacity() {
  ir::Program program = compile_text(kGettysburg, {.settings = {"entry_capacity=2"}});
  const Staging staging = staging_of(program);
  return {"Gettysburg with entry_capacity=2",
          std::move(program),
          kGettysburgs,
          {{"tuned", std::bind_front(entry_capacity_by_hand, staging, std::vector{1, 2, 3}, 2)}}};
}

Workload bucket() {
  const std::vector<testing::PoolQuestion> questions = testing::pool_questions();
  const auto question =
      std::ranges::find(questions, "60 dice hit, wound and save", &testing::PoolQuestion::name);
  return {question->name, compile_text(question->rules), 128'000, {{"tuned", bucket_by_hand}}};
}

Workload changed_gettysburg() {
  const ir::Program usual = compile_text(kGettysburg);
  std::vector<int32_t> stages =
      std::ranges::find(usual.variables, "Force.stage", &ir::Variable::name)->initial;
  std::erase(stages, ir::kNone);
  std::ranges::shuffle(stages, std::mt19937(stages.size()));
  std::string text =
      "import \"cwb/gettysburg\"\nchange stage_roll\n| stage | no_change | nearer |\n"
      "| 1 | 3-8 | 9-12 |\n| 3 | 3-9 | 10-12 |\nchange roster Force\n| name | side | stage |\n";
  for (size_t at = 0; at < stages.size(); ++at) {
    text += fmt::format("| Force {} | {} | {} |\n", at, at % 3 == 0 ? "Union" : "Confederate",
                        stages[at]);
  }
  ir::Program program = compile_text(text);
  Staging staging = staging_of(program);
  staging.needs = {0, 9, 9, 10, 12};
  return {"Gettysburg, changed and shuffled",
          std::move(program),
          kGettysburgs,
          {{"tuned", std::bind_front(staged_tuned, staging)}}};
}

Workload seven_pines() {
  ir::Program program = compile_text(
      "import \"cwb/seven_pines\"\n"
      "assume fired on (side = Union, range = 3 hexes), each turn, with chance 1 in 10");
  const Staging staging{program.turns, {1, 1, 1, 2, 2, 4, 4, 4, 4, 1, 4}};
  return {"Seven Pines",
          std::move(program),
          64'000,
          {{"tuned", std::bind_front(seven_pines_by_hand, staging, 9)}}};
}

constexpr const char* kFlankMarches = R"(import "meg/flank_marches"
sides Attacker, Defender
play 10 turns
General King { side = Attacker, rank = army_commander }
General Ally { side = Attacker, rank = ally_general }
General Consul { side = Defender, rank = army_commander }
General Legate { side = Defender }
March Hook { general = Ally, card = left }
March Sweep { general = Legate, card = right }
Group Foot { general = Ally, troops = infantry, march = Hook }
Group Horse { general = Legate, troops = cavalry, march = Sweep })";

}  // namespace

std::string in_lanes(const std::string& name, int32_t lanes) {
  return fmt::format("{}, {} lanes", name, lanes);
}

std::vector<Heat> heats() {
  return {
      {gettysburg(), with_random_events(), with_entry_capacity()},
      {changed_gettysburg()},
      {seven_pines()},
      {{"Epic", compile_text(testing::epic_army(18)), 128'000, {{"tuned", epic_by_hand}}}},
      {{"Flank marches", compile_text(kFlankMarches), 64'000, {{"tuned", flank_marches_by_hand}}}},
      {{"Arnhem",
        compile_text("import \"examples/arnhem_reserves\""),
        128'000,
        {{"tuned", arnhem_by_hand}}}},
      {bucket()},
      {{"Carrhae", compile_text("import \"examples/carrhae\""), 12'800}}};
}

}  // namespace muster::benchmarks
