// Giving values to the fields of an entity, old or new.
#pragma once

#include "compiler/lower/values/names.h"

namespace muster {

/// Throws `Mistake` unless the function in hand may set it.
void demand_settable(const Emitter& emitter, const Field& field, Span span);
/// Dice that decide a secret are rolled where only its owner sees them.
void set_field(Emitter& emitter, const Place& place, Span span, Callback<Typed()> work_out);
/// `new Kind { ... }`.
Typed lower_creation(Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
