// The values after the '=' of `--sweep` and `--vary`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/rules/compiled_rules.h"

namespace muster {

inline constexpr int64_t kMostRuns = 10'000;

/// A list of values and ranges, with each range written out. The type is that of what they are
/// for, if it has one. It stops once there are more than `kMostRuns`. Throws `Mistake`.
std::vector<std::string> read_value_list(const CompiledRules& rules, const Sources& sources,
                                         Span list, const std::optional<Type>& type);

/// Each number in a value such as `8-12` or `2.5cm`, in hundredths.
std::vector<int64_t> numbers_in(std::string_view value);

/// Nothing if the text is no value of the type.
std::optional<int32_t> value_if_any(const CompiledRules& rules, std::string_view text,
                                    const Type& type);

}  // namespace muster
