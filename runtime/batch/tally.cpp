#include "runtime/batch/tally.h"

#include <algorithm>
#include <bit>

namespace muster {
namespace {

/// 32 MB for a measure, and 128 MB for each thread, of which most programs use a tiny part.
constexpr size_t kMostDenseCounters = size_t{1} << 24U;
/// So few for each slot take no more room than a list of the values seen would.
constexpr size_t kAlwaysDenseCounters = 16;
constexpr size_t kFirstcomers = 8;
constexpr size_t kFewestNewcomers = 4096;

}  // namespace

Tally::Tally(const ir::Variable& variable, size_t measures) : slots_(variable.size()) {
  const uint64_t counters = variable.range.width() + 1;
  const bool fits = counters <= kAlwaysDenseCounters ||
                    counters * slots_ <= kMostDenseCounters / std::max<size_t>(measures, 4);
  if (variable.range.only_none() || !fits) {
    sparse_.resize(slots_);
    firstcomers_.resize(slots_ * kFirstcomers);
    return;
  }
  below_lowest_ = variable.range.low - 1;
  counters_ = counters;
  dense_.resize(counters_ * slots_);
}

void Tally::add_lanes(std::span<const int32_t> rows, size_t lanes, uint64_t counted) {
  const auto [first, each_slot, below_lowest] = counters();
  // Games often share a value, and a counter cannot take its next until the last has been stored.
  // Going across the slots puts other work in between, and a few at a time stay in the cache.
  constexpr size_t kSlotsAtOnce = 8;
  for (size_t from = 0; from < slots_; from += kSlotsAtOnce) {
    const size_t to = std::min(from + kSlotsAtOnce, slots_);
    for (uint64_t left = counted; left != 0; left &= left - 1) {
      const size_t lane = std::countr_zero(left);
      for (size_t slot = from; slot < to; ++slot) {
        const int32_t value = rows[(slot * lanes) + lane];
        if (each_slot > 0) {
          ++first[(slot * each_slot) + std::max(value, below_lowest) - below_lowest];
        } else if (!add_firstcomer(slot, {value, 1})) {
          add_sparse(slot, value);
        }
      }
    }
  }
}

void Tally::add_games(size_t slot, std::span<const int32_t> values) {
  if (counters_ == 0) {
    for (const int32_t value : values) {
      if (!add_firstcomer(slot, {value, 1})) add_sparse(slot, value);
    }
    return;
  }
  uint64_t* const own = &dense_[slot * counters_];
  const int32_t below_lowest = below_lowest_;
  for (const int32_t value : values) {
    ++own[static_cast<uint32_t>(std::max(value, below_lowest) - below_lowest)];
  }
}

void Tally::add_games(size_t slot, int32_t value, uint64_t games) {
  if (counters_ == 0) {
    sparse_[slot][value] += games;
  } else {
    dense_[(slot * counters_) + std::max(value, below_lowest_) - below_lowest_] += games;
  }
}

bool Tally::add_firstcomer(size_t slot, Firstcomer more) {
  Firstcomer& held =
      firstcomers_[(slot * kFirstcomers) + (static_cast<uint32_t>(more.value) % kFirstcomers)];
  if (held.count == 0) held.value = more.value;
  if (held.value != more.value || held.count > UINT32_MAX - more.count) return false;
  held.count += more.count;
  return true;
}

void Tally::add_sparse(size_t slot, int32_t value) {
  if (uint64_t* count = sparse_[slot].count_of(value)) {
    ++*count;
    return;
  }
  newcomers_.emplace_back(slot, value);
  if (newcomers_.size() >= std::max(kFewestNewcomers, sparse_values_ / 4)) take_in_newcomers();
}

void Tally::take_in_newcomers() {
  std::ranges::sort(newcomers_);
  for (auto next = newcomers_.begin(); next != newcomers_.end();) {
    const uint32_t slot = next->first;
    std::vector<Counts::value_type> values;
    for (; next != newcomers_.end() && next->first == slot; ++next) {
      values.emplace_back(next->second, 1);
    }
    const Counts more(std::move(values));
    sparse_values_ += more.size();
    sparse_[slot].add(more);
  }
  newcomers_.clear();
}

void Tally::add(Tally other) {
  std::ranges::transform(dense_, other.dense_, dense_.begin(), std::plus{});
  other.take_in_newcomers();
  take_in_newcomers();
  for (size_t slot = 0; slot < sparse_.size(); ++slot) {
    sparse_[slot].add(std::exchange(other.sparse_[slot], {}));
    for (const Firstcomer more :
         std::span(other.firstcomers_).subspan(slot * kFirstcomers, kFirstcomers)) {
      if (more.count > 0 && !add_firstcomer(slot, more)) sparse_[slot][more.value] += more.count;
    }
  }
}

std::vector<Counts> Tally::counts() && {
  take_in_newcomers();
  const std::vector<uint64_t> dense = std::move(dense_);
  const std::vector<Firstcomer> firstcomers = std::move(firstcomers_);
  std::vector<Counts> counts = std::move(sparse_);
  counts.resize(slots_);
  std::vector<Counts::value_type> seen;
  for (size_t slot = 0; slot < slots_; ++slot) {
    seen.assign(counts[slot].begin(), counts[slot].end());
    for (size_t at = 0; at < kFirstcomers && counters_ == 0; ++at) {
      const auto [value, count] = firstcomers[(slot * kFirstcomers) + at];
      if (count > 0) seen.emplace_back(value, count);
    }
    for (int32_t offset = 0; std::cmp_less(offset, counters_); ++offset) {
      const uint64_t count = dense[(slot * counters_) + offset];
      if (count > 0) seen.emplace_back(offset == 0 ? ir::kNone : below_lowest_ + offset, count);
    }
    counts[slot] = Counts(seen);
  }
  return counts;
}

}  // namespace muster
