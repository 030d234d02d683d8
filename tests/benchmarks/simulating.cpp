// Each workload on the interpreter, the JIT and its yardsticks, on one thread.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <ranges>

#include "native/accelerators.h"
#include "runtime/batch/simulator.h"
#include "runtime/interpreter/game.h"
#include "tests/benchmarks/timing.h"
#include "tests/benchmarks/workloads.h"
#include "tests/support/vector_widths.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kCheckedGames = 32'000;
/// In standard errors. Some 100,000 counts are compared, and luck alone would hardly take one so
/// far.
constexpr double kMostDifference = 6;

/// The yardstick has the first of the ruleset's results, in their order.
bool agree(const Simulation& simulation, const TurnCounts& by_hand) {
  std::vector<Counts> results;
  for (const auto& measure : simulation.measures)
    results.insert(results.end(), measure.begin(), measure.end());
  for (size_t subject = 0; subject < by_hand.size(); ++subject) {
    auto ours = static_cast<double>(results.at(subject)[ir::kNone]);
    double theirs = 0;
    // Running totals show a small shift that single counts would hide.
    for (int32_t value = 0; value < std::ssize(by_hand[subject]); ++value) {
      ours += static_cast<double>(results.at(subject)[value]);
      theirs += static_cast<double>(by_hand[subject][value]);
      const double variance = (ours + theirs) * (1 - ((ours + theirs) / (2 * kCheckedGames)));
      if (std::abs(ours - theirs) > kMostDifference * std::sqrt(variance)) return false;
    }
  }
  return true;
}

/// One race between every way of playing the workloads of a heat.
class HeatRace {
 public:
  /// Returns whether its yardsticks give the same odds as the JIT.
  bool enter(const Workload& workload) {
    const std::vector<int32_t> widths = testing::widths_of_processor();
    for (const int32_t lanes : widths) {
      if (lanes == 4 && lanes != widths.back() &&
          !workload.yardsticks.contains(in_lanes("sets", 4)))
        continue;
      simulators_.emplace_back(workload.program, native::accelerators({lanes})).machine_code();
      enter_engine(workload, in_lanes("JIT", lanes), Engine::Jit, workload.games * lanes / 4);
    }
    simulators_.emplace_back(workload.program, native::accelerators({.planes = planes::Use::Never}))
        .machine_code();
    enter_engine(workload, "JIT, no planes", Engine::Jit, workload.games * widths.back() / 4);
    enter_engine(workload, "interpreter", Engine::Interpreter, workload.games / 4);
    enter_one_by_one(workload);

    const Simulation reference =
        simulators_.back().simulate({{.seed = 2}, kCheckedGames, Engine::Jit});
    bool all_agree = true;
    for (const auto& [name, play] : workload.yardsticks) {
      if (!agree(reference, play(kCheckedGames))) {
        fmt::print("{}: {} DOES NOT GIVE THE SAME ODDS\n", workload.name, name);
        all_agree = false;
      }
      const int64_t games = name == "plain" ? workload.games / 8 : workload.games;
      games_[workload.name][name] = games;
      contestants_[key(workload.name, name)] = [play, games] {
        return static_cast<double>(play(games).size());
      };
    }
    return all_agree;
  }

  /// Nanoseconds a game, by contestant.
  using Times = std::map<std::string, double>;

  std::map<std::string, Times> times_by_workload() const {
    const std::map<std::string, double> totals = race(contestants_, Timing::QuickestOnTheThread);
    std::map<std::string, Times> times;
    for (const auto& [workload, entries] : games_) {
      for (const auto& [name, games] : entries) {
        const auto total = totals.find(key(workload, name));
        // `--benchmark_filter` leaves some out.
        if (total != totals.end())
          times[workload][name] = total->second / static_cast<double>(games);
      }
    }
    return times;
  }

 private:
  static std::string key(const std::string& workload, const std::string& name) {
    return workload + ": " + name;
  }

  void enter_engine(const Workload& workload, const std::string& name, Engine engine,
                    int64_t games) {
    games_[workload.name][name] = games;
    contestants_[key(workload.name, name)] = [&simulator = simulators_.back(), engine, games] {
      return static_cast<double>(
          simulator.simulate({{}, static_cast<uint64_t>(games), engine}).games);
    };
  }

  /// What the interpreter falls back on. Its games are not even counted.
  void enter_one_by_one(const Workload& workload) {
    const int64_t games = workload.games / 64;
    games_[workload.name]["one by one"] = games;
    contestants_[key(workload.name, "one by one")] =
        [&bytecode = bytecodes_.emplace_back(simulators_.back().program()), games] {
          Game game(bytecode, {});
          for (int64_t number = 0; number < games; ++number) {
            game.restart({.number = static_cast<uint64_t>(number)});
            game.play();
          }
          return game.turn();
        };
  }

  std::deque<Simulator> simulators_;
  std::deque<Bytecode> bytecodes_;
  Contestants contestants_;
  std::map<std::string, std::map<std::string, int64_t>> games_;
};

/// `usual` has the times of the workload that this is a variant of, if it is one.
void print_times(const HeatRace::Times& times, const HeatRace::Times& usual) {
  for (const auto& [name, time] : times) {
    fmt::print("  {:<14} {:>8.0f} ns a game", name, time);
    if (times.contains("tuned")) fmt::print(", {:.3g} times tuned", times.at("tuned") / time);
    for (const int32_t lanes : testing::kVectorWidths) {
      const auto sets = times.find(in_lanes("sets", lanes));
      if (name == in_lanes("JIT", lanes) && sets != times.end())
        fmt::print(", {:.3g} times sets", sets->second / time);
    }
    if (name == "interpreter" && times.contains("plain"))
      fmt::print(", {:.3g} of plain's time", time / times.at("plain"));
    if (name == "interpreter" && times.contains("one by one"))
      fmt::print(", {:.3g} times one by one", times.at("one by one") / time);
    if (usual.contains(name)) fmt::print(", {:.3g} of its time without", time / usual.at(name));
    fmt::print("\n");
  }
}

}  // namespace

bool time_simulating(const std::string& only) {
  bool all_agree = true;
  for (const Heat& heat : heats()) {
    auto wanted = std::views::filter(
        heat, [&](const Workload& each) { return each.name.find(only) != std::string::npos; });
    if (wanted.empty()) continue;
    HeatRace heat_race;
    for (const Workload& workload : wanted) all_agree &= heat_race.enter(workload);
    std::map<std::string, HeatRace::Times> times = heat_race.times_by_workload();
    for (const Workload& workload : wanted) {
      fmt::print("{}\n", workload.name);
      print_times(times[workload.name],
                  &workload == heat.data() ? HeatRace::Times() : times[heat.front().name]);
    }
  }
  return all_agree;
}

}  // namespace muster::benchmarks
