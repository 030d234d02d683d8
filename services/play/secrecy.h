#pragma once

#include "services/rules/compiled_rules.h"

namespace muster {

/// Whether there is anything that one side knows and another does not.
bool has_secrets(const CompiledRules& rules);

}  // namespace muster
