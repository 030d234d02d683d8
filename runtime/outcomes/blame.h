// Finding what to tell an author when a part is too large.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/outcomes/dependence.h"
#include "runtime/outcomes/outcome_tables.h"

namespace muster::outcomes {

/// The code that most likely ties the entities of some nodes together, and the results that rest on
/// them by way of nodes that `passes_on` picks.
Undrawable blame_part(const Dependence& dependence, std::vector<bool> is_member,
                      const std::function<bool(int32_t)>& passes_on);

/// The same, for all that lies behind some slots.
Undrawable blame_slots(const Dependence& dependence, std::span<const int32_t> slots);

}  // namespace muster::outcomes
