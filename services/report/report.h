#pragma once

#include <cstdint>
#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

struct ReportOptions {
  /// These are for sampling, whatever cannot be solved in a moment.
  GameId first;
  uint64_t games = 1'000'000;
  Progress progress;
};

/// The odds as one HTML page, with what any mods change. Throws `JobFailure` and `Cancelled`.
std::string make_report(const SharedRules& rules, const ReportOptions& options);

}  // namespace muster
