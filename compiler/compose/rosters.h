#pragma once

#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Every roster has one.
bool is_name_column(const syntax::Name& heading);

/// Gives a heading such as "Set Time" the spelling of its field, once all fields are known.
void match_headings(std::vector<syntax::Declaration>& declarations);

/// An `Entity` for each line of a roster.
std::vector<syntax::Declaration> roster_lines(const syntax::Name& kind, const syntax::Name& owner,
                                              const syntax::Grid& grid, Diagnostics& diagnostics);

}  // namespace muster
