#pragma once

#include <optional>

#include "services/report/strength.h"
#include "services/results/results.h"

namespace muster {

/// All that a report shows of one ruleset.
struct Findings {
  SharedRules rules;
  Results results;
  std::map<int32_t, std::vector<Series>> strength;
  uint64_t strength_games = 0;
};

/// One HTML page. `without_mods` adds a comparison.
std::string write_report(const Findings& findings, const std::optional<Findings>& without_mods);

}  // namespace muster
