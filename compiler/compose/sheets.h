// Rosters and tables as spreadsheets save them.
#pragma once

#include <functional>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace muster {

/// The cells from the header down, each with its position. Rows above the first that `is_header`
/// likes are a title. Throws `Mistake`.
syntax::Grid read_sheet(const Sources& sources, Span text,
                        const std::function<bool(const std::vector<syntax::Name>&)>& is_header);

/// For a table, whose rows all have to be as long as its header.
syntax::Grid read_table_sheet(const Sources& sources, Span text);

}  // namespace muster
