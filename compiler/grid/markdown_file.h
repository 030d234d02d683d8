#pragma once

#include <string_view>
#include <vector>

#include "compiler/grid/row.h"
#include "compiler/source/name.h"

namespace muster {

/// The rows of one table in a Markdown document. If it has several, `section` has to be the heading
/// over one, or its number. Throws `Mistake`.
std::vector<Row> markdown_table(const Sources& sources, Span text, std::string_view document,
                                const Name& section);

}  // namespace muster
