#pragma once

#include <optional>

#include "runtime/ir/program.h"

namespace muster::outcomes {

/// Parts can share only slots. This gives one to each value that a rule rolls, or reads between two
/// changes, and then uses for every entity of a loop. The new variables come last, and the odds are
/// as they were. It takes a program with no audience, and gives an unattended one, or nothing if
/// there is no such value.
std::optional<ir::Program> with_shared_values_held(ir::Program program);

}  // namespace muster::outcomes
