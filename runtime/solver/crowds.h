// The rolls of like entities that come one after another, taken as one draw.
#pragma once

#include <vector>

#include "runtime/solver/outcomes.h"

namespace muster::solver {

/// The runs of entities that will roll, in order. Within a run they are in the same condition, so
/// it matters only how many of them get each result.
template <class Number>
class Crowd {
 public:
  /// Says whether there was room for another entity. With more outcomes it is better that games
  /// wait and merge.
  bool add(const Outcomes<Number>& throws, bool is_like_the_last);
  /// Each has a throw for every entity that was added. Their total is that of `size` rolls.
  Outcomes<Number> outcomes(int32_t size, int32_t throws_of_one) const;

  bool operator<(const Crowd& other) const { return runs_ < other.runs_; }

 private:
  std::vector<std::pair<const Outcomes<Number>*, int32_t>> runs_;
  uint64_t outcomes_ = 1;
};

}  // namespace muster::solver
