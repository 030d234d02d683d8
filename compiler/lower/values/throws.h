// Throws that are a total where a number is wanted, and their dice where a list is.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// The expression as a `Best`, if it is one or is `highest of` or `lowest of` something.
syntax::Expr as_best(Model& model, const syntax::Expr& expr);
/// `highest 3 of 4d6`, as a list.
List lower_best(Emitter& emitter, const syntax::Expr& best);

/// Whether it is a pool, the best of a list, dice that are thrown again, or defined as one of
/// those.
bool is_throw(Emitter& emitter, const syntax::Expr& expr);
/// The value of the best of a list, or of dice that are thrown again.
Typed lower_throw(Emitter& emitter, const syntax::Expr& expr, const Type* hint);

bool adds_up(const Type& member);
/// Its range starts at the least that so many dice can show, so that a table needs no row for less.
Typed total_of_throw(Emitter& emitter, const List& dice, Span span);

}  // namespace muster
