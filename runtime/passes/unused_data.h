#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Drops the columns, bands, choices and scratch variables that no code refers to, and renumbers
/// the rest. With `state_too`, it drops any other such variable as well. It gives the old
/// number of each variable that is left.
std::vector<int32_t> remove_unused_data(Program& program, bool state_too);

}  // namespace muster::ir
