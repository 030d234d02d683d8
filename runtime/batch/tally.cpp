#include "runtime/batch/tally.h"

#include <algorithm>
#include <bit>

namespace muster {
namespace {

/// 128 MB for each thread, of which most programs use a tiny part.
constexpr size_t kMostDenseCounters = size_t{1} << 24U;

}  // namespace

Tally::Tally(const ir::Variable& variable, size_t measures) : sparse_(variable.size()) {
  const size_t counters = variable.range.width() + 1;
  if (variable.range.only_none() ||
      counters * variable.size() > kMostDenseCounters / std::max<size_t>(measures, 4))
    return;
  below_lowest_ = variable.range.low - 1;
  counters_ = counters;
  dense_.resize(counters_ * variable.size());
}

void Tally::add_lanes(std::span<const int32_t> rows, size_t lanes, uint64_t counted) {
  const auto [first, each_slot, below_lowest] = counters();
  // Games often share a value, and a counter cannot take its next until the last has been stored.
  // Going across the slots puts other work in between, and a few at a time stay in the cache.
  constexpr size_t kSlotsAtOnce = 8;
  for (size_t from = 0; from < sparse_.size(); from += kSlotsAtOnce) {
    const size_t to = std::min(from + kSlotsAtOnce, sparse_.size());
    for (uint64_t left = counted; left != 0; left &= left - 1) {
      const size_t lane = std::countr_zero(left);
      for (size_t slot = from; slot < to; ++slot) {
        const int32_t value = rows[(slot * lanes) + lane];
        ++(each_slot == 0
               ? sparse_[slot][value]
               : first[(slot * each_slot) + std::max(value, below_lowest) - below_lowest]);
      }
    }
  }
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
