#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/batch/counts.h"
#include "runtime/solver/odds.h"

namespace muster {

struct Outcome {
  int32_t value = ir::kNone;
  double probability = 0;
  /// From a simulation, and from exact odds with fractions.
  uint64_t count = 0;
  std::optional<mpq_class> fraction;
};

/// In ascending order, with `ir::kNone` last: what never happens is later than any turn.
///
/// A measure of each turn can have millions of these. So a simulation's stay as counts, from which
/// each `Outcome` is made when it is read, and a copy of exact ones shares their list.
class Outcomes {
 public:
  struct Iterator {
    using value_type = Outcome;
    using difference_type = std::ptrdiff_t;

    Outcome operator*() const { return (*outcomes)[at]; }
    Iterator& operator++() {
      ++at;
      return *this;
    }
    Iterator operator++(int) { return {outcomes, at++}; }
    bool operator==(const Iterator&) const = default;

    const Outcomes* outcomes = nullptr;
    size_t at = 0;
  };

  Outcomes() = default;
  Outcomes(Counts counts, uint64_t games) : counts_(std::move(counts)), games_(games) {}
  explicit Outcomes(const Chances& chances);

  size_t size() const { return listed_ ? listed_->size() : counts_.size(); }
  bool empty() const { return size() == 0; }
  Outcome operator[](size_t at) const;
  Outcome front() const { return (*this)[0]; }
  Outcome back() const { return (*this)[size() - 1]; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  /// Those that are not none, with their probabilities as shares of such games.
  Outcomes without_none() const;

 private:
  std::shared_ptr<const std::vector<Outcome>> listed_;
  Counts counts_;
  uint64_t games_ = 0;
};

}  // namespace muster
