#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace muster::testing {

inline constexpr std::array kVectorWidths{4, 8, 16};

/// Asked of the processor and not of the JIT, which narrows its vectors without a word.
inline bool processor_has_width(int32_t width) {
#ifdef __x86_64__
  if (width == 16) return __builtin_cpu_supports("avx512bw");
  if (width == 8) return __builtin_cpu_supports("avx2");
#endif
  return width == 4;
}

inline std::vector<int32_t> widths_of_processor() {
  std::vector<int32_t> widths;
  std::ranges::copy_if(kVectorWidths, std::back_inserter(widths), processor_has_width);
  return widths;
}

}  // namespace muster::testing
