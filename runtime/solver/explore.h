#pragma once

#include <gmpxx.h>

#include <functional>
#include <map>

#include "runtime/solver/stepper.h"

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

/// Plays every game of a machine at once, and calls `pulse` now and then. Throws `TooManyStates`,
/// `ReachesFault`, or whatever `pulse` does.
template <class Number>
Observations<Number> explore(const ir::Program& program, const Machine& machine, Effort& effort,
                             Histories& histories, const std::function<void()>& pulse);

/// The same for one turn of a loop, whose inputs have these values.
template <class Number>
Outcomes<Number> explore_term(const ir::Program& program, const Machine::Term& term, int32_t turn,
                              std::span<const int32_t> inputs, Work& work);

}  // namespace muster::solver
