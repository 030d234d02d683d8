#pragma once

#include "runtime/passes/slot_sets.h"

namespace muster::ir {

/// Writes short loops out in full, unless the JIT would slice them, and folds whatever then follows
/// from the values that each slot can ever hold. It comes last, since it keeps no loop's meaning
/// for the solver and no host can set a slot afterwards.
void specialise(Program& program);

/// The same for games that start with any of these values. It gives those that the code then holds
/// good for.
SlotSets specialise(Program& program, const SlotSets& first);

}  // namespace muster::ir
