// What sort of loop a `Repeat` is.
#pragma once

#include <map>
#include <optional>

#include "runtime/ir/program.h"

namespace muster::solver {

/// The locals from outside a block that it folds into, each with its `Op`.
using Folds = std::map<ir::Value, ir::Op>;

/// Gives the folds of some code that sets no local from outside in any other way, and reads none of
/// those that it folds into.
std::optional<Folds> outer_folds_in(const ir::Function& function, int32_t from, int32_t to);
/// The same for code that leaves nothing else behind.
std::optional<Folds> folds_in(const ir::Function& function, int32_t from, int32_t to);

/// The same for a loop whose turns all roll alike.
std::optional<Folds> folds_of_like_rolls(const ir::Function& function, int32_t loop);

/// The deck, if the loop goes through the types of its cards and looks at a pile's count of each.
int32_t deck_gone_through(const ir::Program& program, const ir::Function& function, int32_t loop);

bool is_pile_access(const ir::Program& program, const ir::Instruction& instruction);

}  // namespace muster::solver
