// What a ruleset offers, for a tool to build its menus from. docs/embedding.md has the fields.
#pragma once

#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

std::string description_as_json(const CompiledRules& rules);
std::string description_as_text(const CompiledRules& rules);

}  // namespace muster
