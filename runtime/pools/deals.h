// Loops that draw several cards, and do nothing that depends on their order.
#pragma once

#include <optional>

#include "runtime/pools/structure.h"

namespace muster::solver {

/// The `Draw` from a pile with which each turn of a loop begins, if that is the loop's only chance.
std::optional<int32_t> draw_that_deals(const ir::Program& program, const ir::Function& function,
                                       int32_t loop);

/// The same, if the pile is known and the loop only moves each card to another, folds and sets
/// flags.
std::optional<int32_t> draw_in_any_order(const ir::Program& program, const Structure& code,
                                         int32_t loop);

/// For a store to a pile, the value that it adds or takes away, if that is all that it does.
std::optional<ir::Value> cards_moved_by(const Structure& code, int32_t store);

}  // namespace muster::solver
