#include "compiler/source/decimals.h"

// Emscripten's std::from_chars reads only whole numbers.
#include <fast_float/fast_float.h>

#include <cmath>

namespace muster {

std::optional<double> read_decimal(std::string_view text) {
  double number = 0;
  const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_read =
      error == std::errc{} && stop == text.data() + text.size() && std::isfinite(number);
  return is_read ? std::optional(number) : std::nullopt;
}

}  // namespace muster
