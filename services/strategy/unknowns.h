// The secrets that have to be tried with each value that they could have.
#pragma once

#include <vector>

#include "runtime/passes/standing.h"
#include "runtime/strategy/problem.h"
#include "services/play/session.h"

namespace muster {

/// At the start of a game, the secret orders that any of those sides cannot know.
std::vector<strategy::Unknown> unknown_orders(const CompiledRules& rules, strategy::Sides sides);

/// For a standing that has forgotten what the viewer does not know. It gets back each value that
/// anyone could tell, and the rest are given. Nothing here depends on a secret.
std::vector<strategy::Unknown> unknown_secrets(const CompiledRules& rules, const Session& session,
                                               int32_t viewer, ir::Standing& standing);

}  // namespace muster
