#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

struct RandomPools {
  std::string rules;
  /// A condition on the games that count, or none.
  std::string given;
};

/// A valid ruleset about a few dice or cards, with little enough chance in it for all of its games
/// to be gone through. Many of its parts look free of order and are not. Some games can fault.
RandomPools random_pools(uint32_t seed);

}  // namespace muster::testing
