#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

/// Adds the settings, the fields and what else the queries read, once the program is final.
Outline finish_outline(Model& model);

}  // namespace muster
