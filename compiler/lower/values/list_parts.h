// Reaching one member of a list.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// The member at a place that is counted from 1, or none if the list is shorter.
Typed nth_of(Emitter& emitter, const List& list, ir::Value place);
/// `die 4 of list`.
Typed lower_nth(Emitter& emitter, const syntax::Expr& expr);

/// Whether it is `first`, `second`, `third`, `highest`, `lowest` or `doubles`.
bool is_part_of_list(const syntax::Name& part);
Typed list_part(Emitter& emitter, const List& list, const syntax::Name& part);

}  // namespace muster
