#pragma once

#include "compiler/compose/library.h"
#include "compiler/compose/request.h"
#include "compiler/compose/ruleset.h"
#include "compiler/source/references.h"

namespace muster {

/// Lays a ruleset over what it extends and imports, then its mods in order, then the options.
Ruleset compose(const Request& request, Library& library, Diagnostics& diagnostics,
                References& references);

}  // namespace muster
