#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

/// A valid ruleset of tangled loops, picks, tables, cards, events and delays, with a query named
/// `probe`. Some of its games can fault. Nine in ten have little enough chance in them for all of
/// their games to be gone through.
std::string random_rules(uint32_t seed);

}  // namespace muster::testing
