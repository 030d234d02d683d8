// Rulesets that try to use up time or memory, for the tests and the benchmark of the limits.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace muster::testing {

struct Hostile {
  std::string name;
  std::function<std::string()> write;
  /// Words from the message that refuses it.
  std::string refusal;
};

std::vector<Hostile> hostile_rulesets();

/// The pattern so many times over, with {0} counting from 0 and {1} from 1.
std::string numbered(std::string_view pattern, size_t times);

}  // namespace muster::testing
