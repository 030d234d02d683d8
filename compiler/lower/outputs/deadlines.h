// Warnings about `by`, where it can hardly mean what was intended.
#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

/// What `by` waits for.
struct Deadline {
  /// The condition takes an entity of the kind, if there is one.
  int32_t kind = ir::kNoId;
  ir::Function condition;
  Span span;
};

/// This may play the set-up, so a game has to be known to end in good time. It says nothing if the
/// set-up has too many outcomes to try them all.
void warn_if_met_at_start(Model& model, const Deadline& deadline);

/// For a number that is taken for a turn. Anything else passes.
void warn_if_past_last_turn(Model& model, const syntax::Expr& turn);

}  // namespace muster
