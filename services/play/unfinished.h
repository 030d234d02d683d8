// What a game has begun and not ended, while it waits for an answer.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/passes/standing.h"
#include "services/play/session.h"

namespace muster {

/// The place among the moves of the step, the event, the fact or the ruling that is in hand.
size_t opener_of(const Session& waiting);

/// The session as it was before one of its moves.
std::unique_ptr<Session> before_move(const Session& session, size_t move);

/// Adds what is in hand to a standing from just before it, which still has every side's secrets.
/// It gets only the answers that the viewer has seen. `rules` are the standing's, and can assume
/// more than the session's do.
void add_unfinished(ir::Standing& standing, const CompiledRules& rules, const Session& waiting,
                    Viewer viewer);

}  // namespace muster
