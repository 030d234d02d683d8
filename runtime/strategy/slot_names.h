// A program's slots in the ruleset's own words.
#pragma once

#include <string>

#include "runtime/ir/program.h"

namespace muster::strategy {

/// Such as "status" for "Platoon.status".
std::string field_name(const ir::Program& program, int32_t variable);
/// Such as "Guards.status" or "Blue.hand".
std::string holder_name(const ir::Program& program, int32_t variable, int32_t slot);
/// The same, or for a pile such as "count(Blue.hand where it is red)".
std::string slot_name(const ir::Program& program, int32_t variable, int32_t slot);
ir::Format format_of_variable(const ir::Program& program, int32_t variable);

}  // namespace muster::strategy
