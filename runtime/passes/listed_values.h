#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// A loop over a list of values, such as a pool's faces, finds each by testing its counter against
/// every place. A long list is stored before the loop, which then takes one load for each.
void store_listed_values(Program& program);

}  // namespace muster::ir
