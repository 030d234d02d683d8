// How a host's columns of numbers stand for the values of a query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/ir/range.h"

namespace muster {

enum class CellType : uint8_t { Int32, Int64, Float64, Byte };

constexpr size_t size_of(CellType type) {
  if (type == CellType::Byte) return 1;
  return type == CellType::Int32 ? 4 : 8;
}

/// A cell holds a number in its own unit, or a word from `ir::kFirstWord` on. None is NaN, or the
/// lowest integer of the type.
struct ColumnShape {
  /// A distance that is this near to a whole step is taken for it, as 0.1 has to be.
  static constexpr double kRounding = 1e-4;

  CellType type = CellType::Int32;
  /// Steps to the unit.
  int32_t scale = 1;
  /// The numbers that it can hold, in steps, and how many words.
  ir::Range numbers;
  int32_t words = 0;

  /// The range of the numbers and the words together.
  ir::Range storage() const {
    return {numbers.low, words == 0 ? numbers.high : ir::kFirstWord + words - 1, numbers.optional};
  }
  /// Whether every value has a cell of this type that stands for it.
  bool holds_every_value() const;

  /// The cell as it stands, with NaN for none.
  double cell(const void* column, size_t row) const;
  /// Gives nothing if the cell stands for no value of the column.
  std::optional<int32_t> read(const void* column, size_t row) const;
  void write(void* column, size_t row, int32_t value) const;
};

/// The cell of a value, with NaN for none.
double as_cell(int32_t value, int32_t scale);

struct RowShape {
  std::vector<ColumnShape> inputs;
  std::vector<ColumnShape> outputs;
  /// The random words that the JIT has ready for each row.
  int32_t words = 0;
};

}  // namespace muster
