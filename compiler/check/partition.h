#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/check/cells.h"

namespace muster {

/// Cells that share out the values of a type between them, such as the rows of a table or the
/// arms of a `roll`. Each value belongs to at most one cell.
class Partition {
 public:
  /// `noun` is what a message calls a value, as in "a roll of 7". Throws `Mistake` at an overlap.
  Partition(Vocabulary& vocabulary, const std::vector<syntax::Name>& cells, Type type,
            std::string noun);

  /// Throws `Mistake` unless some cell takes each of the values. A gap between whole units, such
  /// as from 15cm to 16cm, is how tables are printed, and passes.
  void demand_covers(const std::vector<ir::Range>& values, Span where,
                     std::string_view holder) const;

  /// From the lowest value that a cell takes to the highest, leaving words aside.
  std::optional<ir::Range> extent() const;
  /// The number of the cell for every value, or `ir::kNone`.
  std::vector<ir::Bands::Band> bands() const;
  /// The values of one cell, which is not `otherwise`.
  std::vector<ir::Range> values_of(int32_t cell) const;
  /// The cell that says `otherwise`, or `auto`.
  std::optional<int32_t> rest() const { return rest_; }
  std::optional<int32_t> automatic() const { return automatic_; }

 private:
  struct Run {
    ir::Range values;
    int32_t cell;
  };

  std::string describe(ir::Range values) const;

  const Vocabulary* vocabulary_;
  Type type_;
  std::string noun_;
  /// In ascending order.
  std::vector<Run> runs_;
  std::optional<int32_t> rest_;
  std::optional<int32_t> automatic_;
};

}  // namespace muster
