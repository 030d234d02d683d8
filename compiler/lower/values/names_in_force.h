#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// Before a choice, says each name that its policy could use, with its value, to whoever knows it.
/// They are `Put` messages of the policies' stream, which no player hears. Advice on the choice is
/// worded with them.
void list_names_in_force(Emitter& emitter, Span choice);

}  // namespace muster
