#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace muster::ir {

/// The value of an empty field, and of a measure that never came about.
inline constexpr int32_t kNone = std::numeric_limits<int32_t>::min();

/// The largest size of a number in the language. Two of them add up within 32 bits, so a sum can
/// be checked after it is made.
inline constexpr int32_t kNumberLimit = 1'000'000'000;

inline constexpr int32_t kMostDigits = 10;

/// The words of a type such as `cm or endless` are numbered from here, above every number.
inline constexpr int32_t kFirstWord = kNumberLimit + 1;

/// Brings an exact result into 32 bits without letting it pass for `kNone`.
constexpr int32_t saturate(int64_t exact) {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  return static_cast<int32_t>(std::clamp(exact, -kMost, kMost));
}

/// The values that something can take: `low` to `high`, and `kNone` too if it is `optional`.
struct Range {
  int32_t low = 0;
  int32_t high = 0;
  bool optional = false;

  static constexpr Range exactly(int32_t value) { return {value, value}; }
  static constexpr Range yes_or_no() { return {0, 1}; }
  static constexpr Range any_number() { return {-kNumberLimit, kNumberLimit}; }

  /// An empty list still has the index 0, because code that never runs must have valid ranges.
  static constexpr Range indices(int32_t count) { return {0, std::max(count - 1, 0)}; }

  constexpr bool only_none() const { return high == kNone; }
  constexpr bool may_be_none() const { return optional || only_none(); }
  constexpr bool is_single() const { return low == high && (!optional || only_none()); }
  constexpr int32_t lowest() const { return optional ? kNone : low; }
  constexpr int64_t width() const { return int64_t{high} - low + 1; }
  constexpr Range or_none() const { return {low, high, true}; }

  constexpr bool contains(int32_t value) const {
    return value == kNone ? may_be_none() : low <= value && value <= high;
  }

  constexpr bool contains(Range other) const {
    return contains(other.low) && contains(other.high) && (may_be_none() || !other.optional);
  }

  constexpr bool overlaps(Range other) const {
    return (may_be_none() && other.may_be_none()) || (low <= other.high && other.low <= high);
  }

  constexpr Range joined(Range other) const {
    if (only_none()) return other.or_none();
    if (other.only_none()) return or_none();
    return {std::min(low, other.low), std::max(high, other.high), optional || other.optional};
  }

  bool operator==(const Range&) const = default;
};

}  // namespace muster::ir
