#pragma once

#include <string>

#include "services/rules/compiled_rules.h"

namespace muster {

/// The figure that a question's chance or mean should have.
struct Target {
  bool is_chance = false;
  /// That of the question's values.
  ir::Format format;
  /// In the unit that JSON gives a mean in: turns, minutes, or that of a distance.
  double figure = 0;
};

/// For rules whose one measure is the question. Throws `JobFailure` if that has no single chance or
/// mean, or if the text is no figure for it or could be two.
Target read_target(const CompiledRules& asked, const std::string& text);

/// The clock time that a mean turn such as 3.5 stands for, if turns have times.
std::optional<int32_t> time_of_turn(const ir::Calendar& calendar, double turn);

}  // namespace muster
