#pragma once

#include "services/analysis/diff.h"
#include "services/report/strength.h"

namespace muster {

/// All that a report shows of one ruleset.
struct Findings {
  SharedRules rules;
  Answer answer;
  std::map<int32_t, std::vector<Series>> strength;
  uint64_t strength_games = 0;
};

struct WithoutMods {
  const Findings* findings;
  Diff diff;
};

/// One HTML page. `without_mods` adds a comparison, unless it is null.
std::string write_report(const Findings& findings, const WithoutMods* without_mods);

}  // namespace muster
