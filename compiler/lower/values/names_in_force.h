#pragma once

#include "compiler/lower/emitter/emitter.h"
#include "compiler/lower/values/lists.h"

namespace muster {

/// Before a choice, says each name that its policy could use, with its value, to whoever knows it.
/// They are `Put` messages of the policies' stream, which no player hears. Advice on the choice is
/// worded with them.
void list_names_in_force(Emitter& emitter, Span choice);

/// If the member of the list is a die, the scope has a name for it that no rule can spell.
Scope with_die_in_hand(Scope scope, const List& list, const Typed& member);

struct DieInHand {
  Typed face;
  /// An audience.
  ir::Value knowers;
};

std::optional<DieInHand> die_in_hand(Emitter& emitter);

}  // namespace muster
