#include <benchmark/benchmark.h>

#include <algorithm>
#include <optional>
#include <span>

#include "compiler/compilation.h"
#include "native/disk.h"
#include "tests/benchmarks/drawing_outcomes.h"
#include "tests/benchmarks/timing.h"

namespace muster::benchmarks {
namespace {

constexpr int kRepetitions = 9;

class Timekeeper final : public benchmark::BenchmarkReporter {
 public:
  explicit Timekeeper(Timing timing) : timing_(timing) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (timing_ == Timing::MedianByTheClock && run.aggregate_name == "median") {
        nanoseconds[name] = run.GetAdjustedRealTime();
      } else if (timing_ == Timing::QuickestOnTheThread && run.run_type == Run::RT_Iteration) {
        double& least = nanoseconds.try_emplace(name, run.GetAdjustedCPUTime()).first->second;
        least = std::min(least, run.GetAdjustedCPUTime());
      }
    }
  }

  std::map<std::string, double> nanoseconds;

 private:
  Timing timing_;
};

}  // namespace

std::map<std::string, double> race(const Contestants& contestants, Timing timing) {
  benchmark::ClearRegisteredBenchmarks();
  for (const auto& contestant : contestants) {
    const auto timed = [work = contestant.second](benchmark::State& state) {
      while (state.KeepRunning()) benchmark::DoNotOptimize(work());
    };
    benchmark::RegisterBenchmark(contestant.first.c_str(), timed)
        ->UseRealTime()
        ->MinTime(0.03)
        ->Repetitions(kRepetitions);
  }
  Timekeeper timekeeper(timing);
  benchmark::RunSpecifiedBenchmarks(&timekeeper);
  return timekeeper.nanoseconds;
}

ir::Program compile_text(const std::string& text, Request request) {
  Library library(std::make_shared<native::Disk>(), {MUSTER_ROOT "/rulesets", MUSTER_ROOT});
  request.ruleset = "benchmark.rules";
  library.provide(request.ruleset, text);
  Compilation compilation = compile(request, library);
  if (!compilation.program) {
    throw std::runtime_error(render(library.sources(), compilation.diagnostics.front()));
  }
  return std::move(*compilation.program);
}

}  // namespace muster::benchmarks

int main(int count, char** arguments) {
  // Taking the repetitions in turns spreads the machine's moods over all of the contestants.
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> options(arguments, std::next(arguments, count));
  options.push_back(interleave.data());
  int option_count = count + 1;
  benchmark::Initialize(&option_count, options.data());
  // Any arguments that are left name the parts to run.
  const auto names = [&](std::string_view part) {
    return std::ranges::count(std::span(options).first(option_count), part) > 0;
  };
  const auto wants = [&](std::string_view part) { return option_count == 1 || names(part); };
  // One such as `simulating=Epic` names some workloads of that part.
  std::optional<std::string> workloads;
  if (wants("simulating")) workloads = "";
  for (const std::string_view option : std::span(options).first(option_count)) {
    if (option.starts_with("simulating=")) workloads = option.substr(option.find('=') + 1);
  }
  try {
    // This one takes minutes.
    if (names("memory")) muster::benchmarks::measure_memory();
    if (wants("limits")) muster::benchmarks::time_limits();
    if (wants("starting")) muster::benchmarks::time_starting();
    bool agrees = !workloads || muster::benchmarks::time_simulating(*workloads);
    if (wants("outcomes")) agrees &= muster::benchmarks::time_drawing_outcomes();
    if (wants("scaling")) muster::benchmarks::time_scaling();
    if (wants("solving")) muster::benchmarks::time_solving();
    if (wants("hosting")) muster::benchmarks::time_hosting();
    if (wants("looking")) muster::benchmarks::time_looking_ahead();
    return agrees ? 0 : 1;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
