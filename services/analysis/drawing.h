// Simulating by drawing outcomes, with the reasons in words where that cannot be done.
#pragma once

#include <optional>

#include "services/rules/compiled_rules.h"

namespace muster {

/// It gives nothing if it is stopped while it is still solving. Throws `Stopped` if a game can
/// fault, and `JobFailure` if the rules do not split.
std::optional<Simulation> draw_outcomes(const CompiledRules& rules, const Batch& batch);

}  // namespace muster
