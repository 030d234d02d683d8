#pragma once

#include <map>
#include <optional>

#include "runtime/ir/program.h"

namespace muster::ir {

/// The chance of each value.
using Spread = std::map<int32_t, double>;

/// That of a + b, or of a - b, for two that are independent. Nothing if it would take too long.
std::optional<Spread> combined(const Spread& a, Op op, const Spread& b);

/// That of a value which only adds and subtracts dice and numbers, each used once.
std::optional<Spread> spread_of(const Program& program, const Function& function, Value value);

}  // namespace muster::ir
