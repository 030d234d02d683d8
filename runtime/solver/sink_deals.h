#pragma once

#include <vector>

#include "runtime/solver/machine.h"

namespace muster::solver {

/// Puts off each part of a deal until what it writes is next needed, so that a game need not hold
/// the counts of all types at once. The parts lie between these places, and can come in any order.
void sink_deal(std::vector<Machine::Code>& code, const std::vector<int32_t>& bounds);

}  // namespace muster::solver
