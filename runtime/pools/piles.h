#pragma once

#include "runtime/ir/program.h"

namespace muster::solver {

/// Readies the decks for their types to be merged, and says whether there are any:
/// - A count can be as large as its deck, and no code takes it to be smaller.
/// - A loop through the types is a `Repeat`.
/// - What is stored under a card's number is stored slot by slot, so that a slice can take one.
bool loosen_piles(ir::Program& program);

}  // namespace muster::solver
