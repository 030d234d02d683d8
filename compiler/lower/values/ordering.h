// Putting a list in order, and taking some of it.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// Its members and their values are noted down first. Ties keep their order, and none comes last.
List in_order_of(Emitter& emitter, const List& list, const syntax::Expr& ranking);
/// So many of the highest or the lowest members, from that end on.
List best_of(Emitter& emitter, const List& list, ir::Value count, bool highest, Span span);

/// `first 2 list` or `random 2 list`, which has fewer if the list does.
List lower_few(Emitter& emitter, const syntax::Expr& expr);
/// Whether a `Few` is really one die out of a throw, as `first 2 average` is.
bool picks_one_die(const Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
