#pragma once

#include "runtime/ir/program.h"

namespace muster::solver {

/// Rewrites an unattended program to one with the same odds, in which pools and decks cost the
/// solver far less. Says whether anything has changed.
///
/// Dice are rolled later than the rules say, or never, so it is no program for a seed or for anyone
/// who chooses. A check that fails may do so a little later, and with another value.
bool take_by_counts(ir::Program& program);

}  // namespace muster::solver
