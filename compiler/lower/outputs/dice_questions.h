#pragma once

#include "compiler/lower/outputs/questions.h"

namespace muster {

/// Questions with no ruleset. The set-up rolls their dice, and each measure reads one answer. The
/// condition shares each of its throws with them. Throws `Mistake`.
void lower_dice_questions(Model& model, Steps& steps, const Questions& questions);

}  // namespace muster
