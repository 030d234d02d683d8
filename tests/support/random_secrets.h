#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

/// The compiler's own verdict decides what stays in it: statements are made up with no regard for
/// secrecy, and each is kept if the rules still compile. The sides are Red and Blue.
struct RandomSecrets {
  /// With no dice, cards or choices, all that differs between its games is the setting `opening`,
  /// which is Red's first plan.
  RandomSecrets(uint32_t seed, bool has_chance);

  std::string text;
  int kept = 0;
  int refused_as_leaks = 0;
};

}  // namespace muster::testing
