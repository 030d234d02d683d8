#pragma once

#include <optional>
#include <string>
#include <vector>

namespace muster {

/// A ruleset, and what to change about it. Each change is spelt as on the command line.
struct Request {
  /// A path, or a name on the search path.
  std::string ruleset;
  std::vector<std::string> mods;
  /// NAME=VALUE.
  std::vector<std::string> settings;
  /// KIND=FILE.
  std::vector<std::string> rosters;
  /// Such as "shot at: turn=5, side=Blue, range=3".
  std::vector<std::string> events;
  /// Such as "bridge.held=yes, turn=8".
  std::vector<std::string> facts;
  /// NAME=POLICY.
  std::vector<std::string> choices;
  /// A condition on how the game ends, or one that ends in "by turn 5".
  std::string given;
  /// Measures in place of the ruleset's own, each as it would follow `measure x =`.
  std::vector<std::string> asks;
  /// The number of one of the ruleset's own tests, to apply what it is given.
  std::optional<size_t> test;
  /// Whether to keep what each name in the ruleset's own file means.
  bool keeps_references = false;
  /// Whether a leak is only warned of, as it has to be in a game that an earlier release began.
  bool bears_leaks = false;
  /// Whether the asks follow the ruleset's own measures, and do not take their place.
  bool keeps_own_measures = false;
};

}  // namespace muster
