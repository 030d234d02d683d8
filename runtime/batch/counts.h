#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace muster {

/// How many games gave each value, in ascending order with `ir::kNone` first. It is a map kept in
/// one array, since a measure of each turn can have millions of them.
class Counts {
 public:
  using value_type = std::pair<int32_t, uint64_t>;
  using const_iterator = std::vector<value_type>::const_iterator;

  Counts() = default;
  /// Takes them in any order, and adds up those of one value.
  explicit Counts(std::vector<value_type> entries);
  Counts(std::initializer_list<value_type> entries) : Counts(std::vector(entries)) {}

  const_iterator begin() const { return entries_.begin(); }
  const_iterator end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const Counts&) const = default;

  /// Null if it has no such value.
  uint64_t* count_of(int32_t value);
  /// Throws `std::out_of_range`.
  uint64_t at(int32_t value) const;
  /// A new value moves all that are above it, so use `add` for many.
  uint64_t& operator[](int32_t value);
  void erase(int32_t value);
  void add(const Counts& other);

 private:
  std::vector<value_type> entries_;
};

}  // namespace muster
