#pragma once

#include <string>

#include "compiler/compose/part.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// The cell that follows a table's name as `[row, column]`, `(row).column`, `.row.column` or the
/// like. Throws `Mistake`.
Part find_cell(const Sources& sources, const syntax::Declaration& table, Span place);

/// A spelling that `find_cell` takes, such as `morale[1, routs]`.
std::string cell_label(const std::string& table, const Grid& grid, size_t row, size_t column);

/// A piece of a file, with each name that an import has changed as it is called now.
std::string text_after_renaming(const Sources& sources, Span span);

}  // namespace muster
