#pragma once

#include <gmpxx.h>

#include <exception>
#include <functional>
#include <map>

#include "runtime/game/fault.h"
#include "runtime/solver/machine.h"

namespace muster::solver {

struct Observation {
  /// 0 unless the measure is of each turn.
  int32_t turn;
  int32_t history;
  int32_t value;

  auto operator<=>(const Observation&) const = default;
};

/// `Number` is `double` or `mpq_class`.
template <class Number>
using Observations = std::map<Observation, Number>;

/// Numbers the histories of shared slots, alike for every machine that is given the same one.
using Histories = std::map<std::vector<int32_t>, int32_t>;

struct ReachesFault : std::exception {
  explicit ReachesFault(Fault reached) : fault(std::move(reached)) {}
  Fault fault;
};

/// Plays every game of a machine at once, and calls `pulse` now and then. Throws `TooManyStates`,
/// `ReachesFault`, or whatever `pulse` does.
template <class Number>
Observations<Number> explore(const ir::Program& program, const Machine& machine, Effort& effort,
                             Histories& histories, const std::function<void()>& pulse);

}  // namespace muster::solver
