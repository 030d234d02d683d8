#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

void lower_measure(Model& model, const syntax::Declaration& declaration);
void lower_measures(Model& model);

/// Adds the condition of `--given` as the last measure.
void lower_given(Model& model, Span text);

}  // namespace muster
