// Values that have to be known before play. They are lowered like any other, and fold away.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/lower/model/model.h"

namespace muster {

const Evaluator& constant_evaluator();
/// What a field starts as if a roster leaves it out, where that is the same for any entity.
std::optional<int32_t> usual_value(Model& model, const Field& field);

}  // namespace muster
