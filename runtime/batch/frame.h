// The memory of the games that run side by side. It is a list of rows, each with a number for every
// lane. Nothing here names LLVM, since the code that drives the kernels reads frames too.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/ir/instruction.h"
#include "runtime/planes/packing.h"

namespace muster::jit {

/// A byte stands for itself plus a bias, and this one for `ir::kNone`. So bytes compare as their
/// values do.
inline constexpr int32_t kNoneByte = INT8_MIN;

constexpr bool fits_bytes(ir::Range range, int32_t bias) {
  return range.only_none() ||
         (int64_t{range.low} - bias > kNoneByte && int64_t{range.high} - bias <= INT8_MAX);
}

/// The bias for a range that bytes can hold. It is 0 if it can be, which arithmetic needs.
constexpr std::optional<int32_t> bias_for(ir::Range range) {
  if (fits_bytes(range, 0)) return 0;
  if (range.low < -ir::kNumberLimit || range.high > ir::kNumberLimit) return std::nullopt;
  const int32_t bias = range.low + INT8_MAX;
  return fits_bytes(range, bias) ? std::optional(bias) : std::nullopt;
}

/// Rows of 32-bit words come first, and these before any variable's.
namespace row {
/// Its first 64 bits are set where a game may have needed a word drawn again, so that its results
/// are not to be trusted.
inline constexpr int32_t kSetAside = 0;
/// Four rows for each stream.
inline constexpr int32_t kStreams = 1;
inline constexpr int32_t kSlots = kStreams + (4 * ir::kStreamCount);
}  // namespace row

/// Where a variable's slots are: one row to each, unless they are packed into planes.
struct Place {
  bool has_bytes() const { return packing ? packing->words.bits == 8 : bias.has_value(); }

  /// What its rows hold in a lane that has these slots.
  std::vector<int32_t> rows_for(std::span<const int32_t> slots) const {
    if (packing) return packing->pack(slots);
    std::vector<int32_t> rows(slots.begin(), slots.end());
    if (bias) {
      for (int32_t& row : rows) row = std::max(row, *bias + kNoneByte) - *bias;
    }
    return rows;
  }

  /// Counted from the start of the frame, in rows of its own sort.
  int32_t first_row = 0;
  /// Only if each slot is a byte.
  std::optional<int32_t> bias;
  std::optional<planes::Packing> packing;
};

class Frame {
 public:
  explicit Frame(size_t bytes) : blocks_((bytes / sizeof(Block)) + 1) {}

  int32_t* data() { return reinterpret_cast<int32_t*>(blocks_.data()); }

 private:
  struct alignas(64) Block {
    std::array<int32_t, 16> words;
  };

  std::vector<Block> blocks_;
};

}  // namespace muster::jit
