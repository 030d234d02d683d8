#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

/// A valid ruleset over a roster of up to some 140 units. Its loops mostly touch only the unit in
/// hand, which is what the JIT does on bit planes, and a few look like those and are not.
std::string random_rosters(uint32_t seed);

}  // namespace muster::testing
