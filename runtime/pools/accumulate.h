#pragma once

#include "runtime/ir/program.h"

namespace muster::solver {

/// Where a loop only adds to a slot or a local, or only takes from it, folds the amounts and
/// applies their sum afterwards. `hits += 1` in a loop is then the same as a count. Says whether it
/// did any.
bool fold_additions(const ir::Program& program, ir::Function& function);

}  // namespace muster::solver
