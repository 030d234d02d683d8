#pragma once

#include "runtime/solver/machine.h"
#include "runtime/strategy/open_game.h"

namespace muster::strategy {

/// The entities that can be swapped without changing the worth of any choice. Where a policy goes
/// through one side's entities in order, the other side's can still be.
solver::Symmetry find_swaps(const OpenGame& game, const solver::Question& question, int32_t side);

}  // namespace muster::strategy
