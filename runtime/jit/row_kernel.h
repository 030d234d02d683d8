// The functions of a `RowCode`. They run one vector at a time, since rows do not wait on each
// other.
#pragma once

#include "runtime/ir/program.h"
#include "runtime/jit/lanes.h"
#include "runtime/rows/columns.h"

namespace muster::jit {

void write_word_filler(LaneBuilder& lanes, const std::string& name);

void write_row_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                      const RowShape& shape);

}  // namespace muster::jit
