// Two sets of results side by side.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "services/results/results.h"

namespace muster {

/// The most that the chance can be of a comparison showing any change that is only noise.
inline constexpr double kFalseAlarms = 0.01;

struct Difference {
  /// One of these is null if only the other ruleset has the measure or the subject.
  const Distribution* before = nullptr;
  const Distribution* after = nullptr;
  /// The share of games that would have to turn out otherwise: the total variation distance.
  double shift = 1;

  /// Whether it has figures from a sample.
  bool is_sampled() const {
    return (before != nullptr && !before->is_exact) || (after != nullptr && !after->is_exact);
  }
  /// Whether its shift comes from them.
  bool is_estimate() const { return before != nullptr && after != nullptr && is_sampled(); }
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
  /// Such as "3.1%", or "about 3.1%, sampled".
  static std::string shift_of(const Difference& difference);
  /// A few words on one side of it.
  std::string before_of(const Difference& difference) const;
  std::string after_of(const Difference& difference) const;

  /// The results that both sides have, and have sampled.
  size_t sampled_pairs() const { return sampled_pairs_; }
  /// Takes out the differences that are no more than noise.
  void set_aside(const std::function<bool(const Difference&)>& is_noise);
  /// How many results have changed, and how many have not.
  std::string totals() const;
  /// How the sampled results were judged, or nothing if there are none.
  std::string note_on_sampling() const;

 private:
  const Results* before_;
  const Results* after_;
  /// The largest first, without those that are unchanged.
  std::vector<Difference> differences_;
  /// Of the exact results.
  size_t unchanged_ = 0;
  size_t sampled_pairs_ = 0;
  /// The sampled results in which no change can be seen, as they are after it.
  std::vector<const Distribution*> indistinct_;
};

/// The same for the two sides' forms of one result.
std::string key_of(const Results& results, const Distribution& distribution);
/// The same for the two sides' forms of one value.
std::string label_of(const Results& results, const Distribution& distribution, int32_t value,
                     bool by_clock);
inline bool has_clock(const Results& results) {
  return !results.program->calendar.turn_starts.empty();
}

/// A few words on a distribution, such as "median turn 4, mean 4.25, never 3.1%".
std::string summary_of(const Results& results, const Distribution& distribution);

}  // namespace muster
