#pragma once

#include <optional>
#include <string_view>

namespace muster {

/// The whole text as a finite number such as 2.5 or 2.55E+01, in any locale.
std::optional<double> read_decimal(std::string_view text);

}  // namespace muster
