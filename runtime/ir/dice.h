#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/ir/range.h"

namespace muster::ir {

/// The most throws that one word decides. The compiler splits a larger pool from the left.
inline constexpr int32_t kMostThrows = 65'536;

/// A fixed handful of dice, with its throws numbered in order of sum and then of faces. That order
/// turns any band of sums into a band of random words.
class Dice {
 public:
  /// Takes each die as the list of its faces. If there are words, the faces are their numbers.
  Dice(std::string name, std::vector<std::vector<int32_t>> dice,
       std::vector<std::string> words = {});

  const std::string& name() const { return name_; }
  const std::vector<std::string>& words() const { return words_; }
  int32_t count() const { return static_cast<int32_t>(dice_.size()); }
  int32_t throws() const { return static_cast<int32_t>(totals_.size()); }
  const std::vector<int32_t>& totals() const { return totals_; }
  int32_t face(int32_t throw_number, int32_t die) const;
  Range face_range(int32_t die) const;
  /// In ascending order.
  const std::vector<int32_t>& faces(int32_t die) const { return dice_[die]; }

  /// How many throws add up to less than `total`.
  int32_t throws_below(int64_t total) const;

  /// How many 32-bit words stand for each throw. The words left over are drawn again.
  uint64_t words_per_throw() const { return words_per_throw_; }

 private:
  int32_t face_in(int32_t combination, int32_t die) const;

  std::string name_;
  std::vector<std::string> words_;
  std::vector<std::vector<int32_t>> dice_;
  /// For each throw, its faces as one mixed-radix number with the first die most significant.
  std::vector<int32_t> combinations_;
  std::vector<int32_t> totals_;
  uint64_t words_per_throw_ = 0;
};

}  // namespace muster::ir
