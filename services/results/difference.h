// Two sets of results side by side.
#pragma once

#include <string>
#include <vector>

#include "services/results/results.h"

namespace muster {

struct Difference {
  /// One of these is null if only the other ruleset has the measure or the subject.
  const Distribution* before = nullptr;
  const Distribution* after = nullptr;
  /// The share of games that would have to turn out otherwise: the total variation distance.
  double shift = 1;
};

/// Measures are matched by name, subject and side, and turns by their time if both have a clock.
class Comparison {
 public:
  Comparison(const Results& before, const Results& after);

  std::string as_text() const;
  std::string as_json() const;
  std::string as_csv() const;

  const std::vector<Difference>& differences() const { return differences_; }
  std::string title_of(const Difference& difference) const;

 private:
  const Results* before_;
  const Results* after_;
  /// The largest first, without those that are unchanged.
  std::vector<Difference> differences_;
  size_t unchanged_ = 0;
};

/// A few words on a distribution, such as "median turn 4, mean 4.25, never 3.1%".
std::string summary_of(const Results& results, const Distribution& distribution);

}  // namespace muster
