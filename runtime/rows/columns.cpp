#include "runtime/rows/columns.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace muster {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// A host's column need not be aligned.
template <class Cell>
Cell load(const void* column, size_t row) {
  Cell cell;
  std::memcpy(&cell, static_cast<const std::byte*>(column) + (row * sizeof cell), sizeof cell);
  return cell;
}

template <class Cell>
void store(void* column, size_t row, Cell cell) {
  std::memcpy(static_cast<std::byte*>(column) + (row * sizeof cell), &cell, sizeof cell);
}

template <class Integer>
double load_integer(const void* column, size_t row) {
  const auto cell = load<Integer>(column, row);
  return cell == std::numeric_limits<Integer>::min() ? kNoNumber : static_cast<double>(cell);
}

}  // namespace

double as_cell(int32_t value, int32_t scale) {
  if (value == ir::kNone) return kNoNumber;
  return value >= ir::kFirstWord ? value : static_cast<double>(value) / scale;
}

bool ColumnShape::holds_every_value() const {
  if (type == CellType::Byte) return scale == 1 && ir::Range{0, UINT8_MAX}.contains(storage());
  return type == CellType::Float64 || scale == 1;
}

double ColumnShape::cell(const void* column, size_t row) const {
  switch (type) {
    case CellType::Int32: return load_integer<int32_t>(column, row);
    case CellType::Int64: return load_integer<int64_t>(column, row);
    case CellType::Float64: return load<double>(column, row);
    default: return load<uint8_t>(column, row);
  }
}

std::optional<int32_t> ColumnShape::read(const void* column, size_t row) const {
  const double given = cell(column, row);
  if (std::isnan(given)) return numbers.optional ? std::optional(ir::kNone) : std::nullopt;
  const bool is_word = given >= ir::kFirstWord;
  const double steps = is_word ? given : given * scale;
  const double whole = std::nearbyint(steps);
  const bool fits =
      is_word ? whole < ir::kFirstWord + words : numbers.low <= whole && whole <= numbers.high;
  if (!fits || std::abs(steps - whole) > kRounding) return std::nullopt;
  return static_cast<int32_t>(whole);
}

void ColumnShape::write(void* column, size_t row, int32_t value) const {
  switch (type) {
    case CellType::Int32: store(column, row, value); break;
    case CellType::Int64:
      store<int64_t>(column, row, value == ir::kNone ? INT64_MIN : value);
      break;
    case CellType::Float64: store(column, row, as_cell(value, scale)); break;
    default: store(column, row, static_cast<uint8_t>(value == ir::kNone ? 0 : value));
  }
}

}  // namespace muster
