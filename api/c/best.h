#pragma once

#include "api/c/boundary.h"
#include "services/play/session.h"

namespace muster::api {

/// The body of `muster_game_best`, which alone knows what is in a game's handle.
void write_best_from(const Session& session, const muster_look_ahead_options* from,
                     const muster_best_options* options, muster_document& made);

}  // namespace muster::api
