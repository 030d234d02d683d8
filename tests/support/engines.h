// Setting each engine against the interpreter on the IR as it was lowered.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/batch/simulator.h"
#include "tests/support/enumeration.h"

namespace muster::testing {

/// A prime, and so no multiple of any vector width.
inline constexpr uint64_t kGamesCompared = 331;

/// The games before the first that faults, one by one and counted.
struct Played {
  std::vector<std::vector<int32_t>> games;
  std::vector<std::vector<Counts>> counts;
  std::optional<Fault> fault;

  bool operator==(const Played&) const = default;
};

/// As `muster run` plays them.
Played watch_games(const ir::Program& compiled);
Played play_batch(Simulator& simulator, Engine engine, int32_t threads = 1);
/// A batch chooses between these two ways of interpreting, and the first makes up for a false alarm
/// of the second. So each is also tried alone.
bool agrees_one_by_one(const Simulator& simulator, const Played& expected);
bool agrees_in_groups(const Simulator& simulator, const Played& expected);
/// The counts of a batch. It throws unless every game is played to its end, on that engine, since
/// two faults would give equal counts of nothing.
std::vector<std::vector<Counts>> count_games(Simulator& simulator, uint64_t games, Engine engine);
/// Throws unless its machine code has vectors of just that width.
std::unique_ptr<Simulator> simulator_of_width(const ir::Program& program, int32_t width);

bool solver_agrees(const ir::Program& compiled, const Enumeration& expected);

}  // namespace muster::testing
