#pragma once

#include "runtime/ir/program.h"

namespace muster::ir {

/// Throws `InternalError` unless the program is well formed. The engines index memory without
/// tests of their own, on the strength of what this proves.
void verify(const Program& program);

}  // namespace muster::ir
