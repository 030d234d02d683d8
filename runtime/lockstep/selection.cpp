#include "runtime/lockstep/selection.h"

#include <algorithm>
#include <bit>

namespace muster::lockstep {
namespace {

using EightBytes = std::array<uint8_t, 8>;

/// For each byte, the places of its bits and how many those are.
struct BitLists {
  std::array<uint64_t, 256> places{};
  std::array<uint8_t, 256> counts{};
};

constexpr BitLists kBitLists = [] {
  BitLists lists;
  for (uint32_t byte = 0; byte < lists.places.size(); ++byte) {
    EightBytes places{};
    for (uint32_t bits = byte; bits != 0; bits &= bits - 1)
      places.at(lists.counts.at(byte)++) = static_cast<uint8_t>(std::countr_zero(bits));
    lists.places.at(byte) = std::bit_cast<uint64_t>(places);
  }
  return lists;
}();

}  // namespace

void Selection::select_first(size_t count, size_t lanes) {
  mask_.fill(0);
  std::fill_n(mask_.begin(), count, -1);
  lanes_ = lanes;
  count_ = count;
  is_listed_ = false;
}

// Eight lanes at a time and with no branch, since which games are selected is a matter of chance.
void Selection::make_list() {
  constexpr auto kBits = std::bit_cast<uint64_t>(EightBytes{1, 2, 4, 8, 16, 32, 64, 128});
  uint8_t* next = list_.data();
  uint64_t first_lanes = 0;
  each_vector(lanes_, [&](size_t first) __attribute__((always_inline)) {
    std::array<uint64_t, 2> halves{};
    std::memcpy(halves.data(), &mask_[first], sizeof halves);
#pragma GCC unroll 2
    for (const uint64_t half : halves) {
      const size_t byte = sum_of_bytes(half & kBits);
      const uint64_t places = kBitLists.places[byte] + first_lanes;
      std::memcpy(next, &places, sizeof places);
      next += kBitLists.counts[byte];
      first_lanes += sizeof half * kOneInEachByte;
    }
  });
  is_listed_ = true;
}

}  // namespace muster::lockstep
