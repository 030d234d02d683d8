#pragma once

#include <functional>
#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

/// A commented scenario that extends the rules by that name. Their requirements can ask anything of
/// a roster, so it tries rosters through `compile_text` until one plays.
std::string write_starter(const CompiledRules& system, const std::string& name,
                          const std::function<SharedRules(const std::string&)>& compile_text);

}  // namespace muster
