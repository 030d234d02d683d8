// Where a game's chance comes from. Every detail here decides which game a seed produces, so none
// of it can change.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

#include "runtime/ir/dice.h"
#include "runtime/ir/instruction.h"

namespace muster {

/// Game `number` of `seed` is the same game in every engine.
struct GameId {
  uint64_t seed = 1;
  uint64_t number = 1;
};

/// The generator xoshiro128++, by Blackman and Vigna.
struct RandomStream {
  std::array<uint32_t, 4> state{};

  /// Seeds the stream with Philox4x32-10, so that any game can be started on its own.
  static RandomStream of(GameId game, ir::Stream purpose);

  uint32_t next_word() {
    auto& [s0, s1, s2, s3] = state;
    const uint32_t word = std::rotl(s0 + s3, 7) + s0;
    const uint32_t carried = s1 << 9U;
    s2 ^= s0;
    s3 ^= s1;
    s1 ^= s2;
    s0 ^= s3;
    s2 ^= carried;
    s3 = std::rotl(s3, 11);
    return word;
  }
};

/// The words of one row of a query. A row seldom needs more than one, so four rows share each call
/// of Philox and none has a generator to seed.
struct RowStream {
  /// The third part of Philox's counter, which for a game is the number of its stream.
  static constexpr uint32_t kPurpose = ir::kStreamCount;

  uint64_t seed = 1;
  uint64_t row = 1;
  uint32_t used = 0;

  uint32_t next_word();
};

template <class Stream>
int32_t next_throw(Stream& stream, uint32_t throws, uint32_t words_per_throw) {
  if (throws == 1) return 0;
  for (;;) {
    const uint32_t throw_number = stream.next_word() / words_per_throw;
    if (throw_number < throws) return static_cast<int32_t>(throw_number);
  }
}

template <class Stream>
int32_t next_throw(Stream& stream, const ir::Dice& dice) {
  return next_throw(stream, dice.throws(), dice.words_per_throw());
}

/// A number below `bound`, by Lemire's method.
template <class Stream>
uint32_t next_below(Stream& stream, uint32_t bound) {
  for (;;) {
    const uint64_t product = uint64_t{stream.next_word()} * bound;
    const auto low = static_cast<uint32_t>(product);
    if (low >= bound || low >= (0U - bound) % bound) return static_cast<uint32_t>(product >> 32U);
  }
}

/// An index, weighted by numbers that add up to at least 1.
template <class Stream>
int32_t next_index(Stream& stream, std::span<const int32_t> weights) {
  const int32_t total = std::reduce(weights.begin(), weights.end());
  int32_t left = total == 1 ? 0 : static_cast<int32_t>(next_below(stream, total));
  int32_t index = 0;
  while (left >= weights[index]) left -= weights[index++];
  return index;
}

}  // namespace muster
