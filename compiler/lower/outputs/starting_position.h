#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

/// Reports each requirement that the starting position breaks, at the roster line that breaks it.
void check_starting_position(Model& model);

}  // namespace muster
