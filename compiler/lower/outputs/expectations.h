// The conditions that the compiler and the test runner judge.
#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

/// An entry for each `require` that names no phase, in declared order.
void lower_requirements(Model& model);

/// An entry for each of the test's conditions, chances and means, in order.
void lower_expectations(Model& model, const syntax::Test& test);

}  // namespace muster
