// What a request asks of some rules: measures in place of their own, and a condition.
#pragma once

#include <vector>

#include "compiler/lower/emitter/steps.h"

namespace muster {

struct Questions {
  std::vector<Span> asks;
  /// It is in no file if there is no condition.
  Span given;
  /// With no ruleset to ask about, the questions roll their own dice.
  bool roll_dice = false;
};

/// This follows the ruleset's own measures, and reports its own mistakes. The condition becomes the
/// last measure.
void lower_questions(Model& model, Steps& steps, const Questions& questions);

}  // namespace muster
