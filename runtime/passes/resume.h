#pragma once

#include <functional>

#include "runtime/ir/builder.h"
#include "runtime/passes/standing.h"

namespace muster::ir {

/// A program whose games all go on from there. Their earlier turns pass with nothing in them, so
/// that every engine can run it as it is. The solver needs that, and batches have `OpenProgram`.
Program resumed(Program program, const Standing& standing);

/// Makes a measure none for each subject of which the condition holds.
void blank_out(Program& program, Measure& measure,
               const std::function<Value(Builder&, Value subject)>& condition);

}  // namespace muster::ir
