#pragma once

#include "services/play/session.h"

namespace muster {

/// The rules of a game as it stands, for simulating or solving the rest of it. `more` can add
/// events, facts, policies and a condition. `seed` is the one that will be simulated.
///
/// Dice and answers of an unfinished step or event stand. The result shares its compilation and its
/// machine code with the session's rules, and only a new `more` compiles anything.
///
/// For a side, nothing in the result depends on what it does not know. The rules are not sound if
/// `more` has errors. Throws `Mistake` if its condition rests on a secret.
SharedRules rules_from_here(const Session& session, Viewer viewer, const Request& more,
                            uint64_t seed);

}  // namespace muster
