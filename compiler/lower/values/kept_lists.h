// Lists that stay as they were when they were made, whatever the rules do afterwards.
#pragma once

#include <cstdint>

#include "compiler/lower/values/lists.h"

namespace muster {

/// Notes down the members that a list has now.
KeptList keep(Emitter& emitter, const List& list, Span span);
/// The same for one that has a domain, with no regard to its order.
KeptList keep_copies(Emitter& emitter, const List& list, Span span);
/// The same with a place for each member, whatever the list.
KeptList keep_in_order(Emitter& emitter, const List& list, Span span);

List members_of(Emitter& emitter, const KeptList& kept);
/// For a name from `let`, whose secrets come with it.
List members_of(Emitter& emitter, const Binding& binding);

/// The binding, if the expression is a name for a kept list.
const Binding* find_kept_list(const Emitter& emitter, const syntax::Expr& expr);
/// Such as `first` or `highest`.
Typed kept_part(Emitter& emitter, const Binding& binding, const syntax::Name& part);

/// The slots of a kept list that hold a member, and what one of them holds.
List filled_places(Emitter& emitter, const KeptList& kept);
Typed member_at(Emitter& emitter, const KeptList& kept, ir::Value place);
ir::Value copies_at(Emitter& emitter, const KeptList& kept, ir::Value place);

/// A variable of so many slots, each set to none. It grows to take whatever `note_down` puts in it.
int32_t add_notes(Emitter& emitter, int32_t slots, Span span);
void note_down(Emitter& emitter, int32_t variable, ir::Value place, ir::Value value);

}  // namespace muster
