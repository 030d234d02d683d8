// What there is to hide in a set of rules.
#pragma once

#include <vector>

#include "services/play/journal.h"
#include "services/rules/compiled_rules.h"

namespace muster {

bool has_secrets(const CompiledRules& rules);

/// For each variable, the slots that the viewer does not know.
std::vector<std::vector<bool>> find_hidden(const CompiledRules& rules, Viewer viewer);

}  // namespace muster
