#pragma once

#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

struct NewScenario {
  std::string text;
  /// It is not sound if the system lies where the new file may not read.
  SharedRules rules;
};

/// A commented scenario that builds on a sound system, for a file at the path.
NewScenario new_scenario(const Platform& platform, const CompiledRules& system,
                         const std::string& path);

/// How a new file at the path has to name a ruleset that the user has named from the working
/// folder.
std::string name_as_found_from(const Files& files, const std::string& name,
                               const std::string& path);

}  // namespace muster
