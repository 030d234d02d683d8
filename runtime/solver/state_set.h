#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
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
    if (size_ * 2 >= places_.size()) grow();
    const size_t place = place_of(row);
    if (places_[place] == 0) {
      places_[place] = ++size_;
      rows_.insert(rows_.end(), row.begin(), row.end());
    }
    return places_[place] - 1;
  }

 private:
  size_t place_of(std::span<const int32_t> row) const {
    uint64_t hash = 0;
    for (const int32_t cell : row) {
      hash = (hash + static_cast<uint32_t>(cell) + 1) * 0x9E3779B97F4A7C15U;
    }
    const size_t last = places_.size() - 1;
    size_t place = (hash >> 32U) & last;
    while (places_[place] != 0 && !std::ranges::equal((*this)[places_[place] - 1], row)) {
      place = (place + 1) & last;
    }
    return place;
  }

  void grow() {
    places_.assign(std::max<size_t>(places_.size() * 4, 16), 0);
    for (uint32_t number = 0; number < size_; ++number) {
      places_[place_of((*this)[number])] = number + 1;
    }
  }

  size_t width_;
  uint32_t size_ = 0;
  std::vector<int32_t> rows_;
  /// One more than the number of the row in each place, or 0.
  std::vector<uint32_t> places_;
};

}  // namespace muster::solver
