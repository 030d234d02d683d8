// Gettysburg on one thread, against the same odds coded by hand.
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>

#include "runtime/batch/simulator.h"
#include "tests/benchmarks/by_hand.h"
#include "tests/benchmarks/timing.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kGames = 20'000;
constexpr int64_t kInterpretedGames = 500;

/// The mean number of forces that never arrive.
double play(Simulator& simulator, Engine engine, int64_t games) {
  const Simulation simulation = simulator.simulate({{}, static_cast<uint64_t>(games), engine, 1});
  uint64_t absent = 0;
  for (const Counts& force : simulation.measures.front()) {
    absent += force.contains(ir::kNone) ? force.at(ir::kNone) : 0;
  }
  return static_cast<double>(absent) / static_cast<double>(games);
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

bool time_simulating() {
  // Only the first compilation includes loading LLVM and warming the parser, so it is timed alone.
  const auto start = std::chrono::steady_clock::now();
  Simulator simulator(compile_text("import \"cwb/gettysburg\""));
  const int32_t lanes = simulator.machine_code().lanes;
  const std::chrono::duration<double, std::milli> compiling =
      std::chrono::steady_clock::now() - start;

  const double absent = play(simulator, Engine::Jit, 100'000);
  const double memory_at_first = peak_megabytes();
  play(simulator, Engine::Jit, 3'000'000);
  const double memory_later = peak_megabytes();
  const double absent_by_hand = gettysburg_by_hand(100'000);

  const auto times = race(
      {{"by hand", [] { return gettysburg_by_hand(kGames); }},
       {"JIT", [&] { return play(simulator, Engine::Jit, kGames); }},
       {"interpreter", [&] { return play(simulator, Engine::Interpreter, kInterpretedGames); }}});
  const double by_hand = times.at("by hand") / kGames;
  for (const auto& [name, time] : times) {
    const double each =
        time / static_cast<double>(name == "interpreter" ? kInterpretedGames : kGames);
    fmt::print("{:<12} {:>9.0f} ns a game, {:.3g} times the speed by hand\n", name, each,
               by_hand / each);
  }
  fmt::print("text to machine code: {:.0f} ms, for {} games side by side\n", compiling.count(),
             lanes);
  fmt::print("peak memory: {:.1f} MB after 100,000 games, {:.1f} MB after 3,000,000\n",
             memory_at_first, memory_later);
  fmt::print("forces that never arrive: {:.3f} on the JIT, {:.3f} by hand\n", absent,
             absent_by_hand);
  // That is five standard errors of the difference.
  return std::abs(absent - absent_by_hand) < 0.03;
}

}  // namespace muster::benchmarks
