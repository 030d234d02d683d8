// Each workload on the interpreter, the JIT and its yardsticks, on one thread.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "native/accelerators.h"
#include "runtime/batch/simulator.h"
#include "tests/benchmarks/by_hand.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/armies.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kCheckedGames = 32'000;
/// In standard errors. Some 40,000 counts are compared, and luck alone would hardly take one so
/// far.
constexpr double kMostDifference = 6;

using Yardstick = std::function<TurnCounts(int64_t games)>;

struct Workload {
  std::string name;
  ir::Program program;
  /// Enough for some milliseconds on the JIT.
  int64_t games;
  /// Speeds are given against "tuned".
  std::map<std::string, Yardstick> yardsticks;
};

Workload staged(std::string name, const std::string& text,
                std::array<int, 5> needs = Staging().needs) {
  Workload workload{std::move(name), compile_text(text), 12'800};
  Staging staging{workload.program.turns, {}, needs};
  const auto stages =
      std::ranges::find(workload.program.variables, "Force.stage", &ir::Variable::name);
  for (const int32_t stage : stages->initial) staging.stages.push_back(std::max(stage, 0));
  for (const auto& [title, play] : {std::pair("plain", &staged_plain),
                                    {"tuned", &staged_tuned},
                                    {"skipping", &staged_skipping},
                                    {"lanes", &staged_lanes}}) {
    if (!play(staging, 0).empty()) workload.yardsticks[title] = std::bind_front(play, staging);
  }
  return workload;
}

Workload changed_gettysburg() {
  const ir::Program usual = compile_text("import \"cwb/gettysburg\"");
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
  Workload workload = staged("Gettysburg, changed and shuffled", text, {0, 9, 9, 10, 12});
  std::erase_if(workload.yardsticks, [](const auto& each) { return each.first != "tuned"; });
  return workload;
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

std::vector<Workload> workloads() {
  return {
      staged("Gettysburg", "import \"cwb/gettysburg\""),
      changed_gettysburg(),
      seven_pines(),
      {"Epic", compile_text(testing::epic_army(18)), 128'000, {{"tuned", epic_by_hand}}},
      {"Flank marches", compile_text(kFlankMarches), 64'000, {{"tuned", flank_marches_by_hand}}},
      {"Arnhem",
       compile_text("import \"examples/arnhem_reserves\""),
       128'000,
       {{"tuned", arnhem_by_hand}}}};
}

/// The yardstick has the first of the ruleset's results, in their order.
bool agree(const Simulation& simulation, const TurnCounts& by_hand) {
  std::vector<Counts> results;
  for (const auto& measure : simulation.measures)
    results.insert(results.end(), measure.begin(), measure.end());
  for (size_t subject = 0; subject < by_hand.size(); ++subject) {
    double ours = 0;
    double theirs = 0;
    // Running totals show a small shift that single counts would hide.
    for (int32_t turn = 0; turn < std::ssize(by_hand[subject]); ++turn) {
      ours += static_cast<double>(results.at(subject)[turn == 0 ? ir::kNone : turn]);
      theirs += static_cast<double>(by_hand[subject][turn]);
      const double variance = (ours + theirs) * (1 - ((ours + theirs) / (2 * kCheckedGames)));
      if (std::abs(ours - theirs) > kMostDifference * std::sqrt(variance)) return false;
    }
  }
  return true;
}

bool time_workload(const Workload& workload) {
  Simulator widest(workload.program, native::accelerators());
  Simulator narrow(workload.program, native::accelerators({8}));
  const Simulation reference = widest.simulate({{.seed = 2}, kCheckedGames, Engine::Jit});
  narrow.machine_code();

  Contestants contestants;
  std::map<std::string, int64_t> games;
  const auto enter = [&](const std::string& name, Simulator& simulator, Engine engine,
                         int64_t count) {
    games[name] = count;
    contestants[name] = [&simulator, engine, count] {
      return static_cast<double>(
          simulator.simulate({{}, static_cast<uint64_t>(count), engine}).games);
    };
  };
  enter("JIT", widest, Engine::Jit, workload.games * 4);
  enter("JIT, 8 lanes", narrow, Engine::Jit, workload.games * 2);
  enter("interpreter", widest, Engine::Interpreter, workload.games / 32);
  bool all_agree = true;
  for (const auto& [name, play] : workload.yardsticks) {
    if (!agree(reference, play(kCheckedGames))) {
      fmt::print("{}: {} DOES NOT GIVE THE SAME ODDS\n", workload.name, name);
      all_agree = false;
    }
    games[name] = name == "plain" ? workload.games / 8 : workload.games;
    contestants[name] = [play, count = games[name]] {
      return static_cast<double>(play(count).size());
    };
  }
  std::map<std::string, double> times = race(contestants);
  for (auto& [name, time] : times) time /= static_cast<double>(games[name]);
  fmt::print("{}\n", workload.name);
  for (const auto& [name, time] : times) {
    fmt::print("  {:<13} {:>8.0f} ns a game, {:.3g} times tuned\n", name, time,
               times.at("tuned") / time);
  }
  return all_agree;
}

}  // namespace

bool time_simulating() {
  bool all_agree = true;
  for (const Workload& workload : workloads()) all_agree &= time_workload(workload);
  return all_agree;
}

}  // namespace muster::benchmarks
