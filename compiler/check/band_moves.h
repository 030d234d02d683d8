// Keeps a table free of gaps and overlaps when an option changes one of its bands.
#pragma once

#include <map>

#include "compiler/check/table.h"

namespace muster {

/// By the place of the cell that each replaces.
using NewCells = std::map<Span, syntax::Name>;

/// What the other bands of the table become. Each gives up the values that a given band has taken,
/// and the nearest takes those that one has let go. Throws `Mistake` if that would leave a gap, or
/// a heading with nothing.
NewCells move_bands(const syntax::Declaration& table, const NewCells& given,
                    const TableContext& context);

}  // namespace muster
