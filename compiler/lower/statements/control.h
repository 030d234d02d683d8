// Branches, loops and actions.
#pragma once

#include <span>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

void lower_branch(Emitter& emitter, const syntax::Statement& statement);
void lower_match(Emitter& emitter, const syntax::Statement& statement);
void lower_loop(Emitter& emitter, const syntax::Statement& statement);
void lower_repeat(Emitter& emitter, const syntax::Statement& statement);
/// An action, or the making of an entity.
void lower_perform(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
