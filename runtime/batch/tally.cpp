#include "runtime/batch/tally.h"

#include <algorithm>

namespace muster {
namespace {

/// 32 MB for each thread.
constexpr int64_t kMostDenseCounters = int64_t{1} << 22U;

}  // namespace

Tally::Tally(const ir::Variable& variable) : sparse_(variable.size()) {
  const int64_t counters = variable.range.width() + 1;
  if (variable.range.only_none() || counters * variable.size() > kMostDenseCounters) return;
  below_lowest_ = variable.range.low - 1;
  counters_ = counters;
  dense_.resize(counters_ * variable.size());
}

void Tally::add(int32_t slot, std::span<const int32_t> values) {
  if (counters_ == 0) {
    for (const int32_t value : values) ++sparse_[slot][value];
    return;
  }
  const std::span<uint64_t> counters = std::span(dense_).subspan(slot * counters_, counters_);
  const int32_t below_lowest = below_lowest_;
  for (const int32_t value : values) ++counters[std::max(value, below_lowest) - below_lowest];
}

void Tally::add(const Tally& other) {
  std::ranges::transform(dense_, other.dense_, dense_.begin(), std::plus{});
  for (size_t slot = 0; slot < sparse_.size(); ++slot) {
    for (const auto& [value, count] : other.sparse_[slot]) sparse_[slot][value] += count;
  }
}

std::vector<Counts> Tally::counts() const {
  std::vector<Counts> counts = sparse_;
  for (size_t at = 0; at < dense_.size(); ++at) {
    const auto offset = static_cast<int32_t>(at % counters_);
    if (dense_[at] > 0) {
      counts[at / counters_][offset == 0 ? ir::kNone : below_lowest_ + offset] = dense_[at];
    }
  }
  return counts;
}

}  // namespace muster
