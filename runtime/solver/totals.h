// Measures that add up a term for each entity, such as how many have arrived.
#pragma once

#include <optional>
#include <vector>

#include "runtime/solver/explore.h"
#include "runtime/solver/slice.h"

namespace muster::solver {

class Total {
 public:
  /// Gives nothing unless the measure is one sum over a kind, with at most arithmetic after it.
  static std::optional<Total> in(const ir::Program& program, const ir::Measure& measure,
                                 int32_t subject);

  /// A question for each entity's term that can be other than 0. It gives nothing unless the
  /// entities are independent once the history of what they share is known.
  std::optional<std::vector<std::pair<Slice, Question>>> questions(Grounder& grounder,
                                                                   Slicer& slicer,
                                                                   Effort& effort) const;

  /// Convolves the terms within each history, and mixes the histories.
  template <class Number>
  Observations<Number> combine(const std::vector<const Observations<Number>*>& terms,
                               Effort& effort) const;

 private:
  int32_t value_for(int32_t sum) const;

  const ir::Program* program_ = nullptr;
  const ir::Measure* measure_ = nullptr;
  int32_t subject_ = 0;
  int32_t loop_ = ir::kNoId;
  ir::Value sum_;
};

}  // namespace muster::solver
