// Telling a change from sampling noise.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "services/results/difference.h"

namespace muster {

/// One result, as it was sampled on both sides of a comparison.
///
/// It has changed if the chance of some value has, or that of all values up to some value. Each is
/// held to a tail bound that is true of any number of games, and the bounds of all of them, in all
/// of the results that are compared, add up to `kFalseAlarms`.
class Contrast {
 public:
  Contrast(const Results& before, const Results& after, const Difference& difference,
           size_t results_compared);

  /// By the two samples alone, however their games are related.
  bool differs_in_all() const;

  /// Notes the values that one game has on the two sides.
  void add_pair(int32_t before, int32_t after);
  /// Once every game has been noted. Games that turn out the same add no noise, so this sees far
  /// smaller changes. Both sides have to count the same games.
  bool differs_in_pairs() const;

 private:
  /// The games that have a value, or any of several.
  struct Tally {
    double before = 0;
    double after = 0;
    /// Those that have it on one side only.
    double disputed = 0;
  };

  /// A value that either side has.
  struct Cell {
    double before = 0;
    double after = 0;
    /// The games whose two values differ, and have this as the lower or the higher.
    double as_lower = 0;
    double as_higher = 0;
  };

  std::vector<Tally> tallies() const;

  std::vector<Cell> cells_;
  /// The place of each value among the cells.
  std::map<int32_t, size_t> before_cells_;
  std::map<int32_t, size_t> after_cells_;
  /// Whether a value means the same on both sides.
  bool is_coded_alike_ = true;
  double games_before_;
  double games_after_;
  /// A bound has to be below e to the minus this.
  double surprise_ = 0;
};

}  // namespace muster
