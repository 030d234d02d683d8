// Uses of tables, definitions and actions, which are written out in place.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_call(Emitter& emitter, const syntax::Expr& expr, const Type* hint);

/// The scope of a definition's body, with its parameters bound to the call's arguments.
Scope bind_arguments(Emitter& emitter, const syntax::Expr& call,
                     const std::vector<syntax::Parameter>& parameters);

/// While it lives, a definition is being written out in its own scope. It throws `Mistake` if the
/// definition is using itself, since every game has to end.
class Expansion {
 public:
  Expansion(Emitter& emitter, const syntax::Declaration& definition, Scope scope, Span used_at);

 private:
  Restore<Scope> scope_;
  Restore<std::vector<const syntax::Declaration*>> expanding_;
};

}  // namespace muster
