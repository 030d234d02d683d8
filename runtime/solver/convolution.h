#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/solver/effort.h"
#include "runtime/solver/outcomes.h"

namespace muster::solver {

/// Values with their ways, in ascending order.
template <class Number>
using Spread = std::vector<std::pair<int32_t, Number>>;

/// Adds up independent values, for one measure.
template <class Number>
class Convolver {
 public:
  explicit Convolver(Effort& effort) : effort_(&effort) {}

  /// Throws `TooManyStates`.
  Spread<Number> add(const Spread<Number>& sums, const Spread<Number>& term) {
    if (sums.empty() || term.empty()) return {};
    const int64_t lowest = int64_t{sums.front().first} + term.front().first;
    const uint64_t width = int64_t{sums.back().first} + term.back().first - lowest + 1;
    const bool is_compact = width <= uint64_t{2} * sums.size() * term.size() &&
                            width <= kWidthPerState * effort_->most_states();
    Spread<Number> longer =
        is_compact ? add_in_table(sums, term, lowest, width) : add_by_merging(sums, term);
    demand_room(longer);
    return longer;
  }

 private:
  static constexpr uint64_t kWidthPerState = 4;

  Spread<Number> add_in_table(const Spread<Number>& sums, const Spread<Number>& term,
                              int64_t lowest, uint64_t width) {
    spend((uint64_t{sums.size()} * term.size() / 2) + width);
    std::vector<Number> chances(width);
    // A chance too small for a double is still that of a sum that can happen.
    std::vector<uint8_t> can_happen(width);
    for (const auto& [value, share] : term) {
      const int64_t offset = value - lowest;
      for (const auto& [sum, chance] : sums) {
        add_product(chances[sum + offset], chance, share);
        can_happen[sum + offset] = 1;
      }
    }
    Spread<Number> longer;
    longer.reserve(std::ranges::count(can_happen, 1));
    for (int64_t at = 0; std::cmp_less(at, width); ++at) {
      if (can_happen[at] == 1) longer.emplace_back(lowest + at, std::move(chances[at]));
    }
    return longer;
  }

  Spread<Number> add_by_merging(const Spread<Number>& sums, const Spread<Number>& term) {
    Spread<Number> longer;
    for (const auto& [value, share] : term) {
      spend(2 * (longer.size() + sums.size()));
      Spread<Number> merged;
      merged.reserve(longer.size() + sums.size());
      auto old = longer.begin();
      for (const auto& [sum, chance] : sums) {
        for (; old != longer.end() && old->first <= sum + value; ++old) {
          merged.push_back(std::move(*old));
        }
        if (merged.empty() || merged.back().first != sum + value)
          merged.emplace_back(sum + value, 0);
        add_product(merged.back().second, chance, share);
      }
      std::move(old, longer.end(), std::back_inserter(merged));
      longer = std::move(merged);
      demand_room(longer);
    }
    return longer;
  }

  void demand_room(const Spread<Number>& sums) const {
    if (sums.size() > effort_->most_states()) throw TooManyStates();
  }

  void spend(uint64_t steps) {
    effort_->spend(steps);
    work_ += steps;
    if (work_ > effort_->most_states() * kWorkPerState) throw TooManyStates();
  }

  Effort* effort_;
  uint64_t work_ = 0;
};

}  // namespace muster::solver
