// How Gettysburg's costs grow with forces, turns, threads and games.
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "native/accelerators.h"
#include "runtime/batch/simulator.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/armies.h"

namespace muster::benchmarks {
namespace {

constexpr uint64_t kGames = 25'600;

double play(Simulator& simulator, uint64_t games, int32_t threads = 1) {
  return static_cast<double>(simulator.simulate({{}, games, Engine::Jit, threads}).games);
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

void time_starting() {
  const auto start = std::chrono::steady_clock::now();
  Simulator simulator(compile_text(kGettysburg), native::accelerators());
  play(simulator, 1);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  fmt::print("text to running machine code: {:.0f} ms, with loading LLVM\n", taken.count());
  for (const uint64_t games : {100'000, 3'000'000}) {
    play(simulator, games);
    fmt::print("peak memory: {:.1f} MB after {} games\n", peak_megabytes(), games);
  }
}

void time_scaling() {
  const std::string usual = testing::gettysburg_army(50);
  const std::map<std::string, std::string> texts{{"usual", usual},
                                                 {"forces", testing::gettysburg_army(500)},
                                                 {"turns", usual + "change play 1440 turns"}};
  std::map<std::string, Simulator> simulators;
  Contestants contestants;
  for (const auto& [name, text] : texts) {
    Simulator& simulator =
        simulators.try_emplace(name, compile_text(text), native::accelerators()).first->second;
    simulator.machine_code();
    contestants["playing " + name] = [&simulator] { return play(simulator, kGames); };
    contestants["compiling " + name] = [text] {
      return Simulator(compile_text(text), native::accelerators()).machine_code().lanes;
    };
  }
  contestants["one thread"] = [&] { return play(simulators.at("usual"), 8 * kGames); };
  contestants["two threads"] = [&] { return play(simulators.at("usual"), 8 * kGames, 2); };
  const auto times = race(contestants);
  for (const std::string name : {"forces", "turns"}) {
    fmt::print("ten times the {}: {:.1f} times as long to play, {:.2f} times to compile\n", name,
               times.at("playing " + name) / times.at("playing usual"),
               times.at("compiling " + name) / times.at("compiling usual"));
  }
  fmt::print("two threads: {:.2f} times one\n", times.at("one thread") / times.at("two threads"));
}

}  // namespace muster::benchmarks
