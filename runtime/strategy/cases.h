// A choice's positions as plain data: what the chooser sees in each, and which answers are right.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/strategy/decisions.h"
#include "runtime/strategy/pace.h"

namespace muster::strategy {

/// Stands for a sign that the search has not kept in some position. The player still sees a value
/// there, which can be any.
inline constexpr int32_t kNotKept = kUnseen - 1;

/// A set of answers for each case.
class AnswerSets {
 public:
  explicit AnswerSets(size_t answers = 0) : words_((answers + 63) / 64) {}

  size_t words() const { return words_; }
  void add_empty() { bits_.resize(bits_.size() + words_); }
  std::span<uint64_t> of(size_t set) { return std::span(bits_).subspan(set * words_, words_); }
  std::span<const uint64_t> of(size_t set) const {
    return std::span(bits_).subspan(set * words_, words_);
  }
  bool has(size_t set, size_t answer) const {
    return ((bits_[(set * words_) + (answer / 64)] >> (answer % 64)) & 1U) != 0;
  }
  void add(size_t set, size_t answer) { of(set)[answer / 64] |= uint64_t{1} << (answer % 64); }

 private:
  size_t words_;
  std::vector<uint64_t> bits_;
};

struct Cases {
  struct Column {
    Reading reading;
    Sign::Sort sort = Sign::Sort::Name;
    bool is_ordered = false;
    /// Whether it only tells when and where the choice is put.
    bool is_of_site = false;
    /// Columns that share a number here are in one unit, and so can be added.
    std::optional<size_t> unit;
    std::vector<int32_t> values;
  };

  bool is_right(size_t number, size_t answer) const {
    return open.has(number, answer) && !wrong.has(number, answer);
  }

  size_t size = 0;
  size_t answers = 0;
  std::vector<Column> columns;
  /// The answers that have an open option, and those of them that could lead to a worse one.
  AnswerSets open;
  AnswerSets wrong;
};

/// The groups of cases that look alike, and that no order of preference among the answers suits.
std::vector<std::vector<uint32_t>> find_clashes(const Cases& cases, Pace& pace);

/// Whether there are none if only those columns are looked at.
bool are_enough(const Cases& cases, const std::vector<size_t>& columns, Pace& pace);

/// Drops each column that can be done without, trying them in the order given. Gives the rest.
std::vector<size_t> needed_columns(const Cases& cases, const std::vector<size_t>& order,
                                   Pace& pace);

/// The cases with only those columns, and with those that then look alike as one.
Cases projected(const Cases& cases, const std::vector<size_t>& columns, Pace& pace);

}  // namespace muster::strategy
