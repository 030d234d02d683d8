#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "compiler/compose/request.h"
#include "runtime/ir/program.h"

namespace muster::benchmarks {

using Contestants = std::map<std::string, std::function<double()>>;

enum class Timing : uint8_t {
  MedianByTheClock,
  /// For work on one thread, which others on a shared machine can only slow down.
  QuickestOnTheThread,
};

/// The nanoseconds that each takes, over repetitions that are taken in turns.
std::map<std::string, double> race(const Contestants& contestants,
                                   Timing timing = Timing::MedianByTheClock);

inline constexpr const char* kGettysburg = "import \"cwb/gettysburg\"";

/// The request has any changes to make to it.
ir::Program compile_text(const std::string& text, Request request = {});

/// These print their figures. The first returns whether its contestants gave the same odds, and
/// keeps to the workloads with `only` in their names.
bool time_simulating(const std::string& only);
/// These three have to come before any other use of the parser or the JIT.
void measure_memory();
void time_limits();
void time_starting();
void time_scaling();
void time_solving();
void time_hosting();
void time_looking_ahead();

}  // namespace muster::benchmarks
