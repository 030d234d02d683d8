#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace muster::solver {

/// A hash set of rows of one length, which numbers them in order of arrival. Short rows lie end to
/// end, since a node for each would cost more than the row. A long one is packed into a string of
/// its own, mostly at a byte for each cell, and is never copied as the set grows.
class StateSet {
 public:
  explicit StateSet(size_t width) : width_(width) {}

  size_t size() const { return size_; }
  /// What the rows take up.
  uint64_t bytes() const { return bytes_; }
  /// It lasts until the next call.
  std::span<const int32_t> row(size_t number) {
    return is_packed() ? unpack(packed_[number]) : short_row(number);
  }

  /// Gives the row's number, which is `size() - 1` if it is new.
  size_t insert(std::span<const int32_t> row) {
    if (size_t{size_} * 2 >= places_.size()) grow();
    if (is_packed()) return insert_packed(row);
    const uint32_t hash = hash_of(row);
    Place& place = find(hash, [&](const Place& taken) {
      return taken.hash == hash &&
             std::ranges::mismatch(short_row(taken.number - 1), row).in2 == row.end();
    });
    if (place.number == 0) {
      place = {hash, ++size_};
      rows_.insert(rows_.end(), row.begin(), row.end());
      bytes_ += row.size_bytes();
    }
    return place.number - 1;
  }

 private:
  struct Place {
    uint32_t hash = 0;
    /// One more than the number of its row, or 0 if it is free.
    uint32_t number = 0;
  };

  static constexpr size_t kLongestUnpacked = 32;

  bool is_packed() const { return width_ > kLongestUnpacked; }
  std::span<const int32_t> short_row(size_t number) const {
    return std::span(rows_).subspan(number * width_, width_);
  }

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

  void grow();
  size_t insert_packed(std::span<const int32_t> row);
  std::string_view pack(std::span<const int32_t> row);
  std::span<const int32_t> unpack(std::string_view packed);

  size_t width_;
  uint32_t size_ = 0;
  uint64_t bytes_ = 0;
  std::vector<Place> places_;
  /// All the short rows, or else the long one that was last unpacked.
  std::vector<int32_t> rows_;

  std::vector<std::string> packed_;
  /// For each cell, the number that a byte of 0 stands for.
  std::vector<uint32_t> origins_;
  std::string packing_;
};

}  // namespace muster::solver
