#pragma once

#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// The cells of a CSV text, each with its position. Throws `Mistake`.
syntax::Grid read_csv(const Sources& sources, Span text);

/// An `Entity` for each line of a roster.
std::vector<syntax::Declaration> roster_lines(const syntax::Name& kind, const syntax::Name& owner,
                                              const syntax::Grid& grid, Diagnostics& diagnostics);

}  // namespace muster
