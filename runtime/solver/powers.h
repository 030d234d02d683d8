// The outcomes of many like dice, without going through them for each game.
#pragma once

#include <map>
#include <vector>

#include "runtime/ir/operation.h"
#include "runtime/solver/outcomes.h"
#include "runtime/solver/work.h"

namespace muster::solver {

/// What leaves a value as it is, when it is folded in by `Add`, `Minimum` or `Maximum`.
int32_t identity_of(ir::Op fold);

/// How many of some cards are of a type, when they are dealt from a pile with `own` of it.
template <class Number>
Outcomes<Number> hits_in_deal(int32_t dealt, int32_t own, int32_t in_pile, Work& work);

/// The same hits, with any above the cap taken for the cap.
template <class Number>
Outcomes<Number> capped(const Outcomes<Number>& hits, int32_t cap);

/// Any number of independent terms, folded together.
template <class Number>
class Powers {
 public:
  /// There is an operation for each value of an outcome.
  Powers(Outcomes<Number> term, std::vector<ir::Op> folds);
  /// Of a term that is 1 in so many of its ways, and otherwise 0.
  static Powers of_hits(int32_t ways, int32_t total);

  /// Throws `TooManyStates`.
  const Outcomes<Number>& of(int32_t count, Work& work);
  uint64_t bytes() const { return bytes_; }

 private:
  Outcomes<Number> binomial(int32_t count, Work& work) const;
  Outcomes<Number> with_one_more(const Outcomes<Number>& fewer, Work& work) const;
  const Outcomes<Number>& keep(int32_t count, Outcomes<Number> outcomes);

  Outcomes<Number> term_;
  std::vector<ir::Op> folds_;
  std::map<int32_t, Outcomes<Number>> known_;
  uint64_t bytes_ = 0;
};

}  // namespace muster::solver
