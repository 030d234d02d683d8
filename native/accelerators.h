#pragma once

#include "runtime/batch/accelerators.h"

namespace muster::native {

/// This machine's cores, and the JIT if it was built.
Accelerators accelerators(jit::Options jit_options = {});

}  // namespace muster::native
