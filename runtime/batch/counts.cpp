#include "runtime/batch/counts.h"

#include <algorithm>
#include <stdexcept>

namespace muster {

Counts::Counts(std::vector<value_type> entries) : entries_(std::move(entries)) {
  if (!std::ranges::is_sorted(entries_)) std::ranges::sort(entries_);
  size_t kept = 0;
  for (const value_type& entry : entries_) {
    if (kept > 0 && entries_[kept - 1].first == entry.first) {
      entries_[kept - 1].second += entry.second;
    } else {
      entries_[kept++] = entry;
    }
  }
  entries_.resize(kept);
  entries_.shrink_to_fit();
}

uint64_t* Counts::count_of(int32_t value) {
  const auto found = std::ranges::lower_bound(entries_, value, {}, &value_type::first);
  return found != entries_.end() && found->first == value ? &found->second : nullptr;
}

uint64_t Counts::at(int32_t value) const {
  const auto found = std::ranges::lower_bound(entries_, value, {}, &value_type::first);
  if (found == end() || found->first != value) throw std::out_of_range("no game gave this value");
  return found->second;
}

uint64_t& Counts::operator[](int32_t value) {
  auto found = std::ranges::lower_bound(entries_, value, {}, &value_type::first);
  if (found == entries_.end() || found->first != value) found = entries_.emplace(found, value, 0);
  return found->second;
}

void Counts::erase(int32_t value) {
  std::erase_if(entries_, [&](const value_type& entry) { return entry.first == value; });
}

void Counts::add(const Counts& other) {
  std::vector<value_type> both(size() + other.size());
  std::ranges::merge(entries_, other.entries_, both.begin());
  *this = Counts(std::move(both));
}

}  // namespace muster
