#pragma once

#include <cstdint>
#include <string>

namespace muster::testing {

struct ChoiceGame {
  std::string rules;
  std::string goal;
};

/// A small game for Red and Blue, with choices of every form. The same seed gives the same game.
ChoiceGame random_choice_game(uint64_t seed, bool has_secrets);

}  // namespace muster::testing
