// Times Gettysburg on one thread, and ends with the ratios from this one run.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/compilation.h"
#include "runtime/batch/simulator.h"
#include "tests/benchmarks/by_hand.h"

namespace muster::benchmarks {
namespace {

constexpr int64_t kGames = 20'000;
constexpr int64_t kInterpretedGames = 500;
constexpr int kRepetitions = 9;

ir::Program compile_gettysburg() {
  Library library({MUSTER_ROOT "/rulesets"});
  Compilation compilation = compile({.ruleset = "cwb/gettysburg"}, library);
  if (!compilation.program) throw std::runtime_error("Gettysburg does not compile");
  return std::move(*compilation.program);
}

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

/// Keeps the median time of each benchmark.
class Medians final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median") {
        nanoseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
      }
    }
  }

  std::map<std::string, double> nanoseconds;
};

void add(const char* name, const std::function<double()>& work) {
  const auto timed = [work](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(work());
  };
  benchmark::RegisterBenchmark(name, timed)->UseRealTime()->MinTime(0.2)->Repetitions(kRepetitions);
}

int run_benchmarks() {
  // Only the first compilation includes loading LLVM and warming the parser, so it is timed alone.
  const auto start = std::chrono::steady_clock::now();
  Simulator simulator(compile_gettysburg());
  const int32_t lanes = simulator.machine_code().lanes;
  const std::chrono::duration<double, std::milli> compiling =
      std::chrono::steady_clock::now() - start;

  const double absent = play(simulator, Engine::Jit, 100'000);
  const double memory_at_first = peak_megabytes();
  play(simulator, Engine::Jit, 3'000'000);
  const double memory_later = peak_megabytes();
  const double absent_by_hand = gettysburg_by_hand(100'000);

  add("by hand", [] { return gettysburg_by_hand(kGames); });
  add("JIT", [&] { return play(simulator, Engine::Jit, kGames); });
  add("interpreter", [&] { return play(simulator, Engine::Interpreter, kInterpretedGames); });
  Medians medians;
  benchmark::RunSpecifiedBenchmarks(&medians);

  const double by_hand = medians.nanoseconds["by hand"] / kGames;
  for (const auto& [name, time] : medians.nanoseconds) {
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
  return std::abs(absent - absent_by_hand) < 0.03 ? 0 : 1;
}

}  // namespace
}  // namespace muster::benchmarks

int main(int count, char** arguments) {
  // Taking the repetitions in turns spreads the machine's moods over all of the contestants.
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> options(arguments, std::next(arguments, count));
  options.push_back(interleave.data());
  int option_count = count + 1;
  benchmark::Initialize(&option_count, options.data());
  try {
    return muster::benchmarks::run_benchmarks();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
