// The rows that stand in a ruleset: between bars or, as pasted from a spreadsheet, between tabs.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/grid/grid.h"

namespace muster {

/// The lines that are rows although no bar starts them, and so are known only by their place.
std::vector<std::string_view> find_unmarked_rows(std::string_view text);
/// The empty cells that rows with tabs leave off their ends.
size_t count_implied_cells(std::string_view text);

/// A row for each line of one table, with nothing left out or checked.
std::vector<Row> split_rows(const std::vector<std::string_view>& lines);

/// Throws `Mistake` if the rows differ in length.
Grid read_rows(const Sources& sources, const std::vector<Span>& lines);

}  // namespace muster
