// Names, branches, loops and actions.
#pragma once

#include <span>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// `rest` is the statements after it, which show whether the name is ever set again.
void lower_let(Emitter& emitter, const syntax::Statement& statement,
               std::span<const syntax::Statement> rest);
void lower_branch(Emitter& emitter, const syntax::Statement& statement);
void lower_match(Emitter& emitter, const syntax::Statement& statement);
void lower_loop(Emitter& emitter, const syntax::Statement& statement);
void lower_repeat(Emitter& emitter, const syntax::Statement& statement);
/// An action, or the making of an entity.
void lower_perform(Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
