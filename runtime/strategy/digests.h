// What a player reads off a handful of dice, in place of every face.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace muster::strategy {

struct Digest {
  enum class Sort : uint8_t {
    /// The face of die `number`, from 1.
    Face,
    /// How many show `number`.
    Count,
    /// The most that show one face.
    Alike,
    /// The sum of the `number` lowest or highest.
    Lowest,
    Highest,
    Total,
  };

  int32_t of(std::vector<int32_t> faces) const;
  /// Such as "highest 2 of pool".
  std::string name_for(const std::string& dice) const;

  Sort sort = Sort::Total;
  int32_t number = 0;
};

/// For so many dice with faces from `low` to `high`. The plainest come last.
std::vector<Digest> digests_for(int32_t dice, int32_t low, int32_t high);

}  // namespace muster::strategy
