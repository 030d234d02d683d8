// The rules that batches are timed on, each with its yardsticks.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/ir/program.h"
#include "tests/benchmarks/by_hand.h"

namespace muster::benchmarks {

using Yardstick = std::function<TurnCounts(int64_t games)>;

struct Workload {
  std::string name;
  ir::Program program;
  /// Enough for some milliseconds on the JIT.
  int64_t games;
  /// Those that this processor can run. "tuned" is the scalar one that makes every roll.
  std::map<std::string, Yardstick> yardsticks;
};

/// A workload and then its variants, which share a race so that their times can be compared.
using Heat = std::vector<Workload>;

std::vector<Heat> heats();

/// The name of a contestant that comes in several widths.
std::string in_lanes(const std::string& name, int32_t lanes);

}  // namespace muster::benchmarks
