#pragma once

#include <gmpxx.h>

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::testing {

using Fractions = std::map<int32_t, mpq_class>;

struct Enumeration {
  /// For each measure and each slot of its variable, among the games that meet the `given`.
  std::vector<std::vector<Fractions>> measures;
  /// The chance of all the slots of every measure together, with the `given` as one more.
  std::map<std::vector<int32_t>, mpq_class> games;
  /// The chance that a game is played to its end and meets the `given`, if there is one.
  mpq_class counted;
  /// Where games fault.
  std::set<ir::Span> faults;
};

/// Plays each step in the interpreter in every way that its dice and cards can fall, and shares
/// nothing with the solver. Gives nothing if that takes more than so many plays.
std::optional<Enumeration> enumerate(const ir::Program& compiled, int64_t most_plays);

}  // namespace muster::testing
