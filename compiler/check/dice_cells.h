#pragma once

#include <optional>
#include <vector>

#include "compiler/check/table.h"

namespace muster {

/// For each cell of a column, the expression that it holds, if it does. That is anything in braces,
/// and dice unless the column is of prose, of codes such as A1 and D2, or declared to be no
/// quantity.
std::vector<syntax::Expr> find_formulas(const std::vector<Name>& cells,
                                        const std::optional<Type>& declared,
                                        const TableContext& context);

}  // namespace muster
