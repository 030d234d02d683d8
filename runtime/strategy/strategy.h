// Best choices: all games at once, kept as a graph and valued backwards.
#pragma once

#include <optional>
#include <vector>

#include "runtime/strategy/decisions.h"
#include "runtime/strategy/problem.h"

namespace muster::strategy {

struct Strategy {
  Figure value;
  /// There is none if the policies can fault or give no number, or have too many positions.
  std::optional<Figure> under_policies;
  /// For a waiting choice, each of its options.
  std::vector<OptionValue> now;
  /// The side's own, and then those of the sides that reply.
  std::vector<DecisionTable> tables;
  /// A check that was too much to rule out, if there is one.
  std::optional<ir::Span> doubt;
};

/// Throws what problem.h has, `solver::TooManyStates` and `Cancelled`.
Strategy find_best(const ir::Program& program, const Problem& problem);

}  // namespace muster::strategy
