#pragma once

#include "compiler/compose/library.h"
#include "compiler/compose/request.h"
#include "compiler/compose/ruleset.h"
#include "compiler/source/references.h"

namespace muster {

/// Lays a ruleset over what it extends and imports, then its mods in order, then the options.
Ruleset compose(const Request& request, Library& library, Diagnostics& diagnostics,
                References& references);

/// What each name stands for in rules that are known to be sound, or nothing for a plain name that
/// they lack. The names lie in the library's sources. Throws `Mistake`.
std::vector<std::optional<Part>> find_parts(const Request& request, Library& library,
                                            const std::vector<Span>& names);

}  // namespace muster
