#pragma once

#include <vector>

#include "compiler/compose/request.h"
#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// The declarations that a request's options stand for. Each option's text joins the sources, so
/// that a mistake in it is shown like any other.
std::vector<syntax::Declaration> read_overrides(const Request& request, Sources& sources,
                                                Diagnostics& diagnostics);

}  // namespace muster
