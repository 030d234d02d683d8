#pragma once

#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Whether a heading is the kind's own name, as "Unit", "Units" and "Unit name" are.
bool names_kind(const Name& heading, const Name& kind);

/// How like the header a row is, by whether it has the column of names that every roster needs.
int merit_as_header(const std::vector<Name>& row, const Name& kind);

/// An `Entity` for each line of a roster.
std::vector<syntax::Declaration> roster_lines(const Name& kind, const Name& owner, Grid grid,
                                              Diagnostics& diagnostics);

}  // namespace muster
