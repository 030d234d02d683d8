#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/ir/dice.h"

namespace muster {

/// Such as "3+4", or the word on a die.
std::string spell_throw(const ir::Dice& dice, int32_t number);

struct TypedThrow {
  int32_t number;
  /// Whether only the total of several dice was given, so that the faces are made up.
  bool is_total;
};

/// Reads a throw from its faces or from its total.
std::optional<TypedThrow> read_throw(const ir::Dice& dice, std::string_view text);

}  // namespace muster
