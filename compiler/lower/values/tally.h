// Sorting a list of few different values by counting how many there are of each.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

bool can_tally(const List& list);
/// So many of its members from one end, bunched by value.
List tallied(Emitter& emitter, const List& list, ir::Value count, bool highest, Span span);

}  // namespace muster
