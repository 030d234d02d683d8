#pragma once

#include <string_view>

#include "runtime/ir/program.h"

namespace muster {

/// It has a space, which no name of an author's can.
inline constexpr std::string_view kRecordPrefix = "asked record ";
/// Ends the name of one that is given whatever another checks. Nothing reads it, but tracing it
/// shows what a fault would depend on.
inline constexpr std::string_view kCheckedValues = ", as checked";

/// Whether it is kept only for a question. No rule reads such a variable.
inline bool is_record(const ir::Variable& variable) {
  return variable.name.starts_with(kRecordPrefix);
}

}  // namespace muster
