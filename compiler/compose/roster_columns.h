#pragma once

#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Whether a column of this heading says how many there are of each line. "No." and "#" do not,
/// since those as often number the lines.
bool is_quantity_heading(const std::string& heading);

/// Decides what each column of each roster is, once all fields are known. A heading such as "Set
/// Time" takes the spelling of its field, a quantity repeats its line, and a column that is
/// nothing like a field is dropped with a warning. A near miss is left for the checker to refuse.
void settle_columns(std::vector<syntax::Declaration>& declarations, Diagnostics& diagnostics);

}  // namespace muster
