#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/batch/counts.h"
#include "runtime/ir/program.h"

namespace muster {

/// Counts the values of one measure's variable over many games, slot by slot.
class Tally {
 public:
  /// `measures` is how many share the memory that one thread has for counting.
  Tally(const ir::Variable& variable, size_t measures);

  /// Takes a row of `lanes` values for each slot, and counts those lanes that have their bit set.
  void add_lanes(std::span<const int32_t> rows, size_t lanes, uint64_t counted);
  /// Takes one slot's values in any number of games.
  void add_games(size_t slot, std::span<const int32_t> values);
  void add_games(size_t slot, int32_t value, uint64_t games);
  void add(Tally other);

  /// For machine code to add to. A value counts in its slot's counter number
  /// max(value, `below_lowest`) - `below_lowest`. There are none if the range is too wide.
  struct Counters {
    uint64_t* first;
    size_t each_slot;
    int32_t below_lowest;
  };
  Counters counters() { return {dense_.data(), counters_, below_lowest_}; }

  std::vector<Counts> counts() &&;

 private:
  struct Firstcomer {
    int32_t value = 0;
    uint32_t count = 0;
  };

  /// Returns false if its place is taken or full.
  bool add_firstcomer(size_t slot, Firstcomer more);
  void add_sparse(size_t slot, int32_t value);
  void take_in_newcomers();

  size_t slots_;
  /// One less than the lowest value. Its counter stands for `ir::kNone`.
  int32_t below_lowest_ = 0;
  /// Counters for each slot, or 0 where the range is too wide and those below are used instead.
  size_t counters_ = 0;
  std::vector<uint64_t> dense_;
  /// A few places for each slot, which go by a value's lowest bits to the first that comes. A wide
  /// range often holds few values, and then needs no more.
  std::vector<Firstcomer> firstcomers_;
  std::vector<Counts> sparse_;
  /// Values that `sparse_` lacks, with their slots. They wait, so that it makes room for many at
  /// once.
  std::vector<std::pair<uint32_t, int32_t>> newcomers_;
  size_t sparse_values_ = 0;
};

}  // namespace muster
