// The rows of tables and rosters, between bars or, as pasted from a spreadsheet, between tabs.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/source/sources.h"
#include "compiler/syntax/tree.h"

namespace muster::syntax {

/// The lines that are rows with tabs. Unlike those with bars, they are known only by their place.
std::vector<std::string_view> find_tabbed_rows(std::string_view text);
/// The empty cells that those rows leave off their ends.
size_t count_implied_cells(std::string_view text);

/// The cells of each line as they are written, with nothing left out or checked.
std::vector<std::vector<std::string_view>> split_rows(const std::vector<std::string_view>& lines);

/// The line of dashes that Markdown puts under a header.
bool is_rule_line(const std::vector<std::string_view>& row);

/// Throws `Mistake` if the rows differ in length.
Grid read_rows(const Sources& sources, const std::vector<Span>& lines);

}  // namespace muster::syntax
