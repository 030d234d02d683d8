#pragma once

#include <cstdint>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// For each slot of a `SlotLayout`, the values that it can hold. With none, it can hold any.
using SlotSets = std::vector<std::vector<int32_t>>;

inline SlotSets initial_sets(const Program& program) {
  SlotSets sets;
  for (const Variable& variable : program.variables) {
    for (const int32_t value : variable.initial) sets.push_back({value});
  }
  return sets;
}

}  // namespace muster::ir
