// A table or a roster as cells with places, whatever form it was typed or saved in.
#pragma once

#include <vector>

#include "compiler/grid/row.h"
#include "compiler/source/name.h"

namespace muster {

/// Rows of cells, of which the first is the header.
using Grid = std::vector<std::vector<Name>>;

/// The cells of rows that lie in the text. Lines of dashes and empty rows are left out, but for an
/// empty header that may be the only one. Throws `Mistake`.
Grid grid_of(const Sources& sources, Span text, const std::vector<Row>& rows);

bool is_empty_row(const std::vector<Name>& row);

/// Throws `Mistake` at a row that is not as long as the header.
void demand_even_rows(const Grid& grid);

Grid transposed(const Grid& grid);

/// From the first cell to the last, unless a mod has put some of them in.
Span span_of(const std::vector<Name>& cells);

/// Renames the cells that are one name and nothing more. Prose stays as it is.
void rename_cells(const Renames& renames, Grid& grid);

}  // namespace muster
