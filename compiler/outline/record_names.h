#pragma once

#include <string_view>

#include "runtime/ir/program.h"

namespace muster {

/// It has a space, which no name of an author's can.
inline constexpr std::string_view kRecordPrefix = "asked record ";

/// Whether it is kept only for a question. No rule reads such a variable.
inline bool is_record(const ir::Variable& variable) {
  return variable.name.starts_with(kRecordPrefix);
}

}  // namespace muster
