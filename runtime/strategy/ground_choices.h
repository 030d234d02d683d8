#pragma once

#include <vector>

#include "runtime/strategy/open_game.h"

namespace muster::strategy {

/// The grounded functions of the sequence. A choice that is surely closed is replaced by its
/// policy, and the rest are put so that slicing and symmetry can follow their answers. Throws
/// `solver::TooManyStates`.
std::vector<ir::Function> ground_with_choices(const OpenGame& game);

}  // namespace muster::strategy
