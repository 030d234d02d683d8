#pragma once

#include "compiler/syntax/declarations.h"

namespace muster {

/// Leaves a table with one header, however it was printed: with an empty one over the real one,
/// with none, or folded into halves that each have their own. Mods then edit that.
void settle_header(syntax::Table& table);

}  // namespace muster
