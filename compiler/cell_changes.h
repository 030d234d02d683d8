#pragma once

#include "compiler/compose/ruleset.h"

namespace muster {

/// Puts the options' values into their cells, and moves the neighbours of those that are bands.
/// Each of those joins the ruleset's adjustments. Throws `Mistake` if they cannot be made to fit.
void change_cells(Ruleset& ruleset, const Sources& sources);

}  // namespace muster
