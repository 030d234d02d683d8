#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace muster::testing {

struct RandomParts {
  std::string rules;
  std::vector<std::string> asks;
  /// A condition on the games that count, or none.
  std::string given;
};

/// A valid ruleset whose few units mostly keep to themselves. They may share a trigger, the
/// weather, a roll or the game's end, and now and then one rule ties them together.
RandomParts random_parts(uint32_t seed);

}  // namespace muster::testing
