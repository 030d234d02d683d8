#pragma once

#include "compiler/lower/emitter/steps.h"

namespace muster {

/// Lowers each definition, table and requirement on its own. That lets tools call it, and checks it
/// even if no rule does.
void lower_queries(Model& model, Steps& steps);

}  // namespace muster
