#pragma once

#include "runtime/passes/slot_sets.h"

namespace muster::ir {

/// Marks the checks in loops over entities that can be shown never to fail.
///
/// Ranges alone cannot see that a table's top row never says "add one". This pass finds
/// the few values that each slot can ever hold, and follows one turn of the loop for each entity
/// through every combination of those values and of the dice.
void prove_checks(Program& program);

/// The same for games that start with any of these values. It gives those that the proofs hold for.
SlotSets prove_checks(Program& program, const SlotSets& first);

}  // namespace muster::ir
