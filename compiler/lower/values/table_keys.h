// From a table's keys to the row and the column that they choose.
#pragma once

#include <vector>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// The values in the brackets of a table's use.
std::vector<Typed> lower_keys(Emitter& emitter, const Table& table, const syntax::Expr& use);

/// The number of the case that they choose, with a fault if one has no heading.
ir::Value find_case(Emitter& emitter, const Table& table, const std::vector<Typed>& keys,
                    Span span);

}  // namespace muster
