#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Where both ways of a branch roll or draw, what they start by doing alike is done once, for both.
/// Games that run side by side would otherwise sit through each other's dice.
void join_twin_branches(Program& program);

}  // namespace muster::ir
