// What compiling and solving cost past the limits, and how costs grow below them. Each case has a
// process of its own, so that its memory is its own too.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <stdexcept>

#include "native/accelerators.h"
#include "runtime/batch/simulator.h"
#include "runtime/solver/odds.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/armies.h"
#include "tests/support/hostile.h"

namespace muster::benchmarks {
namespace {

struct Cost {
  double milliseconds;
  double megabytes;
};

/// The quickest of the runs.
Cost cost_of(const std::function<bool()>& succeeds, int runs = 3) {
  Cost least{1e9, 0};
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) std::_Exit(succeeds() ? 0 : 1);
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) < 0 || status != 0)
      throw std::runtime_error("a case failed");
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    least = {std::min(least.milliseconds, taken.count()),
             static_cast<double>(usage.ru_maxrss) / 1024};
  }
  return least;
}

bool is_refused(const std::string& text) {
  try {
    compile_text(text);
    return false;
  } catch (const std::runtime_error&) {
    return true;
  }
}

/// Each copy has its own table and rule.
std::string gettysburg_with_copies(size_t copies) {
  return testing::gettysburg_army(50) + testing::numbered(R"(table roll{0} by stage, rolling 2d6
| stage | further | no_change | nearer |
| 1-3   | 2       | 3-7       | 8-12   |
| 4     | -       | 2-11      | 12     |
rule rolling{0} in straggler_recovery {{
  for force in Force of this side where set_time is none and status is waiting {{
    roll on roll{0}(force.stage) {{
      further: force.stage += 1
      no_change: nothing
      nearer: if force.stage is 1 {{ force.status = due }} else {{ force.stage -= 1 }}
    }}
  }}
}}
)",
                                                          copies);
}

std::string numbered_units(size_t count) {
  return "roster U\n| id | k |\n" + testing::numbered("| u{0} | {1} |\n", count);
}

/// Rules that grow in one way, with a job that says whether it ended as it should.
struct Growth {
  std::string name;
  size_t size;
  std::function<bool(size_t)> job;
};

std::vector<Growth> growths() {
  const auto gives_up = [](const std::string& text) {
    return !solve(compile_text(text), {}).unsolved.empty();
  };
  const std::string kind = "kind U {\nk: number\na = 0\nb = 0\nc = 0\n}\n";
  return {{"giving up on different units", 100,
           [=](size_t size) {
             return gives_up("play 10 turns\n" + kind + numbered_units(size) +
                             "rule r { for u in U {\nu.a += d20\nu.b += d20\nu.c += d20\n} }\n"
                             "measure m of U = max(a, max(b, c)) + k");
           }},
          {"solving with unused room", 3'000,
           [=](size_t size) {
             return !gives_up(kind + numbered_units(1) + fmt::format("room for {} more U\n", size) +
                              "play 10 turns\nrule r { for u in U { u.a = d6 } }\n"
                              "measure m = count(U where a is 6)");
           }},
          {"counting a measure on many turns", 1'900,
           [=](size_t size) {
             Simulator simulator(
                 compile_text(kind + numbered_units(100) + fmt::format("play {} turns\n", size) +
                              "rule r { for u in U { u.a = d6 } }\nmeasure m of U = a each turn"));
             return simulator.simulate({.games = 100}).games == 100;
           }},
          {"compiling events with triggers", 60, [](size_t size) {
             return !is_refused(
                 "play 5 turns\ntrack n = 0\n" +
                 testing::numbered(
                     "event e{0}\nrule r{0} {{ n += 1 }}\nstart r{0} 1 turn after e{0}\n", size));
           }}};
}

}  // namespace

void measure_memory() {
  constexpr uint64_t kMany = 100'000'000;
  const auto plays_them_all = [] {
    Simulator simulator(compile_text(kGettysburg), native::accelerators());
    return simulator.simulate({{}, kMany, Engine::Jit}).games == kMany;
  };
  const Cost cost = cost_of(plays_them_all, 1);
  fmt::print("peak memory: {:.0f} MB for {} games, in {:.0f} s\n", cost.megabytes, kMany,
             cost.milliseconds / 1000);
}

void time_limits() {
  for (const Growth& each : growths()) {
    for (const size_t size : {each.size, 10 * each.size}) {
      const Cost cost = cost_of([&] { return each.job(size); });
      fmt::print("{}, {}: {:.0f} ms, {:.0f} MB\n", each.name, size, cost.milliseconds,
                 cost.megabytes);
    }
  }
  for (const testing::Hostile& each : testing::hostile_rulesets()) {
    const Cost cost = cost_of([&] { return is_refused(each.write()); });
    fmt::print("refusing {}: {:.0f} ms, {:.0f} MB\n", each.name, cost.milliseconds, cost.megabytes);
  }
  for (const bool of_forces : {true, false}) {
    std::vector<double> to_machine_code;
    for (const int times : {1, 10, 100}) {
      const std::string text =
          of_forces ? testing::gettysburg_army(50 * times) : gettysburg_with_copies(times - 1);
      const Cost checking = cost_of([&] { return !is_refused(text); });
      const Cost all = cost_of([&] {
        return Simulator(compile_text(text), native::accelerators()).machine_code().lanes > 0;
      });
      fmt::print(
          "{} times the {}: {:.0f} ms and {:.0f} MB to IR, {:.0f} ms and {:.0f} MB to machine "
          "code\n",
          times, of_forces ? "forces" : "rolling rules", checking.milliseconds, checking.megabytes,
          all.milliseconds, all.megabytes);
      to_machine_code.push_back(all.milliseconds);
    }
    fmt::print("100 times the {} over once, to machine code: {:.3g}\n",
               of_forces ? "forces" : "rolling rules",
               to_machine_code.back() / to_machine_code.front());
  }
}

}  // namespace muster::benchmarks
