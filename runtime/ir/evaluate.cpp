#include "runtime/ir/evaluate.h"

#include <array>
#include <optional>
#include <vector>

namespace muster::ir {
namespace {

/// For operations that take their extremes where their operands do.
Range from_corners(Op op, Range a, Range b) {
  const std::array corners{evaluate(op, a.low, b.low), evaluate(op, a.low, b.high),
                           evaluate(op, a.high, b.low), evaluate(op, a.high, b.high)};
  return range_of(corners);
}

Range verdict(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Range of_slice(const std::vector<int32_t>& values, Range index) {
  return range_of(std::span(values).subspan(index.low, index.width()));
}

Range of_bands(const Bands& bands, Range rows, Range value) {
  std::vector<int32_t> results;
  for (int32_t row = rows.low; row <= rows.high; ++row) {
    results.push_back(bands.result(row, value.lowest()));
    results.push_back(bands.result(row, value.low));
    for (const Bands::Band& band : bands.rows[row]) {
      if (value.contains(band.from)) results.push_back(band.result);
    }
  }
  return range_of(results);
}

}  // namespace

Range range_of(std::span<const int32_t> values) {
  Range range = Range::exactly(values.front());
  for (const int32_t value : values) range = range.joined(Range::exactly(value));
  return range;
}

Range range_of(const Program& program, const Instruction& instruction,
               std::span<const Range> operands) {
  const Range a = operands.front();
  const Range b = operands.back();
  switch (instruction.op) {
    case Op::Minimum:
      return a.may_be_none() || b.may_be_none() ? a.joined(b) : from_corners(Op::Minimum, a, b);
    case Op::Maximum:
      if (a.may_be_none() && b.may_be_none()) return a.joined(b);
      return {std::max(a.lowest(), b.lowest()), std::max(a.high, b.high)};
    case Op::Equal:
      return verdict(a.is_single() && b.is_single() && a.low == b.low, !a.overlaps(b));
    case Op::Less: return verdict(a.high < b.lowest(), a.lowest() >= b.high);
    case Op::Not: return {1 - a.high, 1 - a.low};
    case Op::Select:
      if (a.is_single()) return a.low == 1 ? operands[1] : b;
      return operands[1].joined(b);
    case Op::Lookup: return of_slice(program.columns[instruction.subject].values, a);
    case Op::Band: return of_bands(program.bands[instruction.subject], a, b);
    case Op::Total: {
      const std::vector<int32_t>& ascending = program.dice[instruction.subject].totals();
      return {ascending[a.low], ascending[a.high]};
    }
    case Op::Face: {
      const Dice& dice = program.dice[instruction.subject];
      return a.is_single() ? Range::exactly(dice.face(a.low, instruction.detail))
                           : dice.face_range(instruction.detail);
    }
    default: return from_corners(instruction.op, a, b);
  }
}

}  // namespace muster::ir
