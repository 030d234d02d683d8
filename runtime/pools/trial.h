#pragma once

#include <gmpxx.h>

#include <map>
#include <optional>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::solver {

/// Some code that may note a value down, as a pool does with each of its dice.
struct Noting {
  int32_t from = 0;
  int32_t to = 0;
  /// The `Store` that notes it, and the value.
  int32_t store = 0;
  ir::Value noted;
  /// A local that it may set besides, since that only counts the notes.
  ir::Value counter;
  /// A value from outside that it may read, and what that is.
  ir::Value given;
  int32_t given_as = 0;
};

/// Runs the code in every way, and gives the chance of each value, with `ir::kNone` for noting
/// nothing. It gives nothing if the code depends on the game, does anything else to it, can note
/// twice, or has too many ways.
std::optional<std::map<int32_t, mpq_class>> try_every_way(const ir::Program& program,
                                                          const ir::Function& function,
                                                          const Noting& noting);

}  // namespace muster::solver
