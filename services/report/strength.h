#pragma once

#include <map>

#include "services/report/charts.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// For each `first turn when` measure of a kind, a series for each side: how many of its entities
/// have met it by each turn. The spread needs whole games, and so is sampled. Throws `Stopped`.
std::map<int32_t, std::vector<Series>> sample_strength(const CompiledRules& rules, Batch batch,
                                                       const Progress& progress);

}  // namespace muster
