#pragma once

#include <string>
#include <vector>

#include "services/rules/platform.h"

namespace muster::native {

/// The disk and this machine's accelerators. Rulesets are looked for in the folders, then on
/// `MUSTER_PATH`, and last among those that come with Muster.
Platform platform(const std::vector<std::string>& folders = {}, jit::Options jit_options = {});

}  // namespace muster::native
