#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "runtime/ir/program.h"

namespace muster {

/// How many games gave each value, in ascending order with `ir::kNone` first.
using Counts = std::map<int32_t, uint64_t>;

/// Counts the values of one measure's variable over many games, slot by slot.
class Tally {
 public:
  /// `measures` is how many share the memory that one thread has for counting.
  Tally(const ir::Variable& variable, size_t measures);

  /// Takes a row of `lanes` values for each slot, and counts those lanes that have their bit set.
  void add_lanes(std::span<const int32_t> rows, size_t lanes, uint64_t counted);
  void add(const Tally& other);

  /// For machine code to add to. A value counts in its slot's counter number
  /// max(value, `below_lowest`) - `below_lowest`. There are none if the range is too wide.
  struct Counters {
    uint64_t* first;
    size_t each_slot;
    int32_t below_lowest;
  };
  Counters counters() { return {dense_.data(), counters_, below_lowest_}; }

  std::vector<Counts> counts() const;

 private:
  /// One less than the lowest value. Its counter stands for `ir::kNone`.
  int32_t below_lowest_ = 0;
  /// Counters for each slot, or 0 where the range is too wide and a map is used instead.
  size_t counters_ = 0;
  std::vector<uint64_t> dense_;
  std::vector<Counts> sparse_;
};

}  // namespace muster
