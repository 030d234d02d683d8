// The functions of a program that are not part of play: measures, queries, requirements of the
// starting position, and a test's expectations.
#pragma once

#include "compiler/lower/schedule.h"

namespace muster {

void lower_measures(Model& model);

/// Adds the condition of `--given` as the last measure.
void lower_given(Model& model, Span text);

/// Lowers each definition and table on its own. That lets tools call it, and checks it even if no
/// rule does.
void lower_queries(Model& model, Schedule& schedule);

/// An entry for each `require` that names no phase, in declared order.
void lower_requirements(Model& model);

/// An entry for each of the test's conditions, chances and means, in order.
void lower_expectations(Model& model, const syntax::Test& test);

}  // namespace muster
