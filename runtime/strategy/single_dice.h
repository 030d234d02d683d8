// Throws a handful one die at a time, so that a count of its faces needs no position for each
// throw.
#pragma once

#include <map>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::strategy {

/// For the dice of each handful, those of its dice one by one.
using SingleDice = std::map<int32_t, std::vector<int32_t>>;

SingleDice add_single_dice(ir::Program& program);

/// For a grounded function. Each die of a throw that is read only by its faces is rolled just
/// before it is first needed. No die is put off past a choice, whose side would have seen it.
void roll_one_by_one(const ir::Program& program, const SingleDice& singles, ir::Function& function);

}  // namespace muster::strategy
