#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// Finishes the emitter as the function of a measure. The value of a `first turn when` is its
/// condition.
void add_measure(Emitter& emitter, ir::Measure measure, const Typed& value, Span span);

void lower_measure(Model& model, const syntax::Declaration& declaration);
void lower_measures(Model& model);

/// Adds a request's condition as a measure, if it names no other. Throws `Mistake`.
void lower_plain_given(Model& model, Span text);

}  // namespace muster
