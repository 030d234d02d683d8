// Where in a graph a game really stands, as far as a side can tell.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "runtime/strategy/signs.h"

namespace muster::strategy {

/// Positions with their chances, which need not add up to 1.
using World = std::vector<std::pair<NodeId, mpq_class>>;

/// One world for each way that the secrets could be for which nobody can give odds. Its positions
/// are those of the waiting choice that fit what the side sees, or with none the first of the game.
/// Throws `Unreachable` if there are none.
std::vector<World> worlds_of_side(const Scene& scene, Pace& pace);

/// The positions from which a side has to be ready to play on.
std::vector<NodeId> starts_for(int32_t side, const Scene& scene, Pace& pace);

}  // namespace muster::strategy
