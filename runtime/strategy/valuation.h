#pragma once

#include <gmpxx.h>

#include <vector>

#include "runtime/strategy/graph.h"

namespace muster::strategy {

/// What each position is worth if every free choice is made with all of it in view: an average at a
/// draw, and the best or the worst at a choice.
class Valuation {
 public:
  /// Throws `NoNumber`, `solver::TooManyStates` and `Cancelled`.
  Valuation(const Graph& graph, const Problem& problem, Pace& pace);

  mpq_class of(NodeId node) const {
    return fractions_.empty() ? mpq_class(numbers_[node]) : fractions_[node];
  }
  /// For each edge of a free choice, whether no other is better for the side that chooses.
  const std::vector<bool>& best_edges() const { return best_edges_; }
  /// Floating point takes values to be equal if rounding could be all that parts them.
  bool are_equal(const mpq_class& one, const mpq_class& other) const;
  Chance as_chance(const mpq_class& value) const;

 private:
  template <class Number>
  void work_back(std::vector<Number>& values, const Graph& graph, const Problem& problem,
                 Pace& pace);
  bool ties(double one, double other) const;
  static bool ties(const mpq_class& one, const mpq_class& other) { return one == other; }

  std::vector<double> numbers_;
  std::vector<mpq_class> fractions_;
  std::vector<bool> best_edges_;
  /// Endings of both signs can cancel out, which leaves an error as large as theirs.
  double cancelling_ = 0;
};

}  // namespace muster::strategy
