#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Told the row and the column of each cell that an edit touches. The column is left out where
/// it touches the whole row.
using TouchCell = std::function<void(Span, const std::vector<std::string>&)>;

/// Applies an edit to a table's grid. Rows are matched by their first cell. Throws `Mistake`.
void edit_table(const syntax::Name& name, syntax::Table& table, const syntax::EditTable& edit,
                const TouchCell& touch);

/// The text without its spaces, quotation marks and capitals, for matching what two authors typed.
std::string loosely(std::string_view text);

}  // namespace muster
