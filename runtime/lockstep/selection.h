// The games of a group that a block is run for, and loops over rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace muster::lockstep {

/// Each game of a group has a lane, whose number fits a byte.
inline constexpr size_t kMostLanes = 256;
/// A row's length is a multiple of this.
inline constexpr size_t kLaneBlock = 64;
/// The bytes in the vectors that every processor has, and WebAssembly too.
inline constexpr size_t kVectorLanes = 16;

constexpr int8_t mask_of(bool holds) { return static_cast<int8_t>(-static_cast<int>(holds)); }

template <class Entry>
constexpr Entry masked(int8_t mask, Entry if_set, Entry if_clear) {
  return static_cast<Entry>(if_clear ^ ((if_set ^ if_clear) & static_cast<Entry>(mask)));
}

/// Calls `visit` with the first lane of each vector.
template <class Visit>
[[gnu::always_inline]] inline void each_vector(size_t lanes, Visit visit) {
  for (size_t block = 0; block < lanes; block += kLaneBlock) {
#pragma GCC unroll 4
    for (size_t first = 0; first < kLaneBlock; first += kVectorLanes) visit(block + first);
  }
}

/// Sets every lane of a row from the same lane of others, which can include itself.
template <class Out, class Operation, class... In>
[[gnu::always_inline]] inline void in_all_lanes(size_t lanes, Out* out, Operation operation,
                                                const In*... in) {
  each_vector(lanes, [=](size_t first) __attribute__((always_inline)) {
    // Writing only after reading lets the compiler use vectors, whichever rows are the same.
    std::array<Out, kVectorLanes> results;
    for (size_t lane = 0; lane < kVectorLanes; ++lane)
      results[lane] = static_cast<Out>(operation(in[first + lane]...));
    std::memcpy(out + first, results.data(), sizeof results);
  });
}

class Selection {
 public:
  /// It is -1 in the selected lanes and 0 in the others.
  const int8_t* mask() const { return mask_.data(); }
  size_t lanes() const { return lanes_; }
  size_t count() const { return count_; }

  /// Whether going through the list is quicker than work of that weight on every lane. The weight
  /// of one pass over bytes is 1.
  bool is_sparse(size_t weight) const {
    constexpr size_t kListing = 3;
    constexpr size_t kEachListed = 16;
    return (is_listed_ ? 0 : kListing * lanes_) + (kEachListed * count_) < weight * lanes_;
  }

  /// The selected lanes, in order.
  std::span<const uint8_t> list() {
    if (!is_listed_) make_list();
    return std::span(list_).first(count_);
  }

  void select_first(size_t count, size_t lanes);

  /// Takes the games of `outer`, which can be itself, in which `holds` is true of the rows.
  template <class Holds, class... In>
  [[gnu::always_inline]] void select(const Selection& outer, Holds holds, const In*... in) {
    const int8_t* const around = outer.mask();
    int8_t* const own = mask_.data();
    const size_t lanes = outer.lanes_;
    std::array<uint8_t, kVectorLanes> counts{};
    each_vector(lanes, [&](size_t first) __attribute__((always_inline)) {
      std::array<int8_t, kVectorLanes> results;
      for (size_t lane = 0; lane < kVectorLanes; ++lane) {
        results[lane] = static_cast<int8_t>(around[first + lane] &
                                            -static_cast<int>(holds(in[first + lane]...)));
        counts[lane] -= results[lane];
      }
      std::memcpy(own + first, results.data(), sizeof results);
    });
    std::array<uint64_t, 2> halves{};
    std::memcpy(halves.data(), counts.data(), sizeof halves);
    lanes_ = lanes;
    count_ = sum_of_bytes(halves[0]) + sum_of_bytes(halves[1]);
    is_listed_ = false;
  }

  /// The same by way of the list of `outer`, which is another selection.
  template <class Holds, class... In>
  void select_from_list(Selection& outer, Holds holds, const In*... in) {
    mask_.fill(0);
    size_t count = 0;
    for (const uint8_t lane : outer.list()) {
      const auto is_in = static_cast<int>(holds(in[lane]...));
      mask_[lane] = static_cast<int8_t>(-is_in);
      list_[count] = lane;
      count += is_in;
    }
    lanes_ = outer.lanes_;
    count_ = count;
    is_listed_ = true;
  }

 private:
  static constexpr uint64_t kOneInEachByte = 0x0101'0101'0101'0101;

  /// The sum has to fit a byte.
  static size_t sum_of_bytes(uint64_t bytes) { return (bytes * kOneInEachByte) >> 56U; }

  void make_list();

  alignas(kVectorLanes) std::array<int8_t, kMostLanes> mask_{};
  std::array<uint8_t, kMostLanes> list_{};
  size_t lanes_ = 0;
  size_t count_ = 0;
  bool is_listed_ = false;
};

}  // namespace muster::lockstep
