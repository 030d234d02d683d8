// The ways in which a compiled program is made ready for an engine.
#pragma once

#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// For one game that someone watches. Nothing is optimised, so this is the reference.
Program prepare_for_watching(Program program);

/// For a game that a host steps, which has to call the `Judge` entry.
Program prepare_attended(Program program);

/// Removes messages and pauses, and for the second the state that nothing then needs.
void remove_audience(Program& program);
Program without_audience(Program program);

/// Turns variables that nothing writes into constants, if their first values are known, and drops
/// stores that nothing reads. Gives the variables that have become constants.
std::vector<int32_t> remove_idle_state(Program& program, const std::vector<bool>& is_known);

/// For games that nobody watches or attends, with the measures still apart from the steps.
Program prepare_unattended(Program program);

/// For many such games. Draws, faults and measures are unchanged.
Program prepare_for_batches(Program program);

/// The part of that which only saves work, once there is no audience.
void shorten_for_batches(Program& program);

}  // namespace muster::ir
