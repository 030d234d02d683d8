// Makes a query into a program of its own, to be run once for each row of some columns.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// Something that a query reads, and where a row's value for it comes from.
struct RowInput {
  /// `Parameter`, `Turn`, or `Load` for a one-slot variable.
  Op op = Op::Parameter;
  /// The number of the parameter, or the variable.
  int32_t subject = 0;
  /// The column, which becomes the number of a parameter. With `kNoId` it is fixed instead.
  int32_t column = kNoId;
  /// A column's values, or the fixed one.
  Range range;
};

/// The program's only function is its one entry. Whatever else the query reads is as it stands at
/// the start of a game, for every row.
Program program_for_rows(Program program, int32_t entry, const std::vector<RowInput>& inputs);

/// The most random words that a function can take without drawing one again, up to `limit`.
int32_t count_words(const Function& function, int32_t limit);

}  // namespace muster::ir
