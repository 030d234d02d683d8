#pragma once

#include <vector>

#include "runtime/ir/program.h"

namespace muster {

/// For each measure and subject, 1 if it can depend on any of the marked slots of any variable.
/// Where that is too much to trace, it is taken to.
std::vector<std::vector<int32_t>> find_influenced(ir::Program program,
                                                  const std::vector<std::vector<bool>>& marked);

}  // namespace muster
