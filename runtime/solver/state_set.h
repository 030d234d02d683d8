#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace muster::solver {

/// A hash set of rows of one length, which numbers them in order of arrival. The rows lie end to
/// end, since a node for each would cost more than the row.
class StateSet {
 public:
  explicit StateSet(size_t width) : width_(width) {}

  size_t size() const { return size_; }
  std::span<const int32_t> operator[](size_t number) const {
    return std::span(rows_).subspan(number * width_, width_);
  }

  /// Gives the row's number, which is `size() - 1` if it is new.
  size_t insert(std::span<const int32_t> row) {
    if (size_t{size_} * 2 >= places_.size()) grow();
    const uint32_t hash = hash_of(row);
    Place& place = find(hash, [&](const Place& taken) {
      return taken.hash == hash && std::ranges::equal((*this)[taken.number - 1], row);
    });
    if (place.number == 0) {
      place = {hash, ++size_};
      rows_.insert(rows_.end(), row.begin(), row.end());
    }
    return place.number - 1;
  }

 private:
  struct Place {
    uint32_t hash = 0;
    /// One more than the number of its row, or 0 if it is free.
    uint32_t number = 0;
  };

  /// No product waits for another, so the processor makes several at once.
  static uint32_t hash_of(std::span<const int32_t> row) {
    constexpr uint64_t kGolden = 0x9E3779B97F4A7C15U;
    uint64_t sum = 0;
    uint64_t factor = 0;
    for (const int32_t cell : row) {
      factor += kGolden;
      sum += (factor ^ (factor >> 29U)) * static_cast<uint32_t>(cell);
    }
    return static_cast<uint32_t>(((sum ^ (sum >> 32U)) * kGolden) >> 32U);
  }

  template <class IsSame>
  Place& find(uint32_t hash, const IsSame& is_same) {
    const size_t last = places_.size() - 1;
    size_t at = hash & last;
    while (places_[at].number != 0 && !is_same(places_[at])) at = (at + 1) & last;
    return places_[at];
  }

  void grow() {
    const std::vector<Place> old =
        std::exchange(places_, std::vector<Place>(std::max<size_t>(places_.size() * 4, 16)));
    for (const Place& place : old) {
      if (place.number != 0) find(place.hash, [](const Place&) { return false; }) = place;
    }
  }

  size_t width_;
  uint32_t size_ = 0;
  std::vector<int32_t> rows_;
  std::vector<Place> places_;
};

}  // namespace muster::solver
