#pragma once

#include <functional>
#include <optional>
#include <span>

#include "runtime/ir/builder.h"

namespace muster::ir {

/// Offered each instruction that is not a block, with its operands already translated. It returns
/// the value that replaces it (`Value{}` if there is none), or nothing to have it copied.
using Rewrite = std::function<std::optional<Value>(const Instruction&)>;

/// Writes a function's code into a builder, which folds it afresh, and gives its result. The
/// arguments, if any are given, replace its parameters.
Value copy_into(Builder& builder, const Function& function, std::span<const Value> arguments = {},
                const Rewrite& rewrite = {});

/// The same for a function that may have several results.
std::vector<Value> copy_for_results(Builder& builder, const Function& function,
                                    std::span<const Value> arguments = {},
                                    const Rewrite& rewrite = {});

/// A `Rewrite` that is also given the instruction's index, and the copies of those before it.
using PlacedRewrite = std::function<std::optional<Value>(const Instruction&, int32_t at,
                                                         std::span<const Value> copies)>;
void copy_with_places(Builder& builder, const Function& function, const PlacedRewrite& rewrite);

}  // namespace muster::ir
