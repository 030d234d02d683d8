#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Writes short loops out in full, and folds whatever then follows from the values that each slot
/// can ever hold. It comes last, since it keeps no loop's meaning for the solver and no host can
/// set a slot afterwards.
void specialise(Program& program);

}  // namespace muster::ir
