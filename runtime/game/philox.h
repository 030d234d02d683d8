// Philox4x32-10, by Salmon, Moraes, Dror and Shaw. The JIT has it in vector form as well.
#pragma once

#include <array>
#include <cstdint>

namespace muster::philox {

inline constexpr uint32_t kRounds = 10;
inline constexpr std::array<uint32_t, 2> kMultipliers{0xD2511F53, 0xCD9E8D57};
inline constexpr std::array<uint32_t, 2> kKeySteps{0x9E3779B9, 0xBB67AE85};

/// The counter is the halves of `number`, low half first, and then the other two.
constexpr std::array<uint32_t, 4> words(uint64_t key, uint64_t number, uint32_t third,
                                        uint32_t fourth) {
  const auto low = [](uint64_t whole) { return static_cast<uint32_t>(whole); };
  const auto high = [](uint64_t whole) { return static_cast<uint32_t>(whole >> 32U); };
  std::array block{low(number), high(number), third, fourth};
  for (uint32_t round = 0; round < kRounds; ++round) {
    const uint64_t left = uint64_t{block[0]} * kMultipliers[0];
    const uint64_t right = uint64_t{block[2]} * kMultipliers[1];
    block = {high(right) ^ block[1] ^ (low(key) + (round * kKeySteps[0])), low(right),
             high(left) ^ block[3] ^ (high(key) + (round * kKeySteps[1])), low(left)};
  }
  return block;
}

}  // namespace muster::philox
