#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Where a loop over entities has another within it, only to work out what follows from fields that
/// never change, the answer for each entity becomes a column.
void tabulate_fixed_values(Program& program);

}  // namespace muster::ir
