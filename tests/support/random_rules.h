#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

/// A valid ruleset of tangled loops, picks, tables and cards, for testing the optimiser. Some of
/// its games can fault.
std::string random_rules(uint32_t seed);

}  // namespace muster::testing
