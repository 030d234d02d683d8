#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Where all that a loop over entities does is under a test of their fixed fields, it is made to
/// visit only those that pass.
void narrow_loops(Program& program);
/// The same for a function with no result.
void narrow_loops(Program& program, Function& function);

}  // namespace muster::ir
