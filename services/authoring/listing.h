#pragma once

#include <cstdint>
#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

enum class Listing : uint8_t { AsLowered, AsBatchesRunIt, MachineCode };

/// What sound rules compile to. The last sort of listing can throw `NoJit`.
std::string list_program(const CompiledRules& rules, Listing listing);

}  // namespace muster
