// Where a game's chance comes from. Every detail here decides which game a seed produces, so none
// of it can change.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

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

  int32_t next_throw(const ir::Dice& dice) {
    if (dice.throws() == 1) return 0;
    const auto words_per_throw = static_cast<uint32_t>(dice.words_per_throw());
    for (;;) {
      const auto throw_number = static_cast<int32_t>(next_word() / words_per_throw);
      if (throw_number < dice.throws()) return throw_number;
    }
  }

  /// A number below `bound`, by Lemire's method.
  uint32_t next_below(uint32_t bound) {
    for (;;) {
      const uint64_t product = uint64_t{next_word()} * bound;
      const auto low = static_cast<uint32_t>(product);
      if (low >= bound || low >= (0U - bound) % bound) return static_cast<uint32_t>(product >> 32U);
    }
  }
};

}  // namespace muster
