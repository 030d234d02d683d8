#pragma once

#include "compiler/lower/turns/schedule.h"

namespace muster {

/// Warns of rows, rules, triggers and settings that can have no effect, once all is lowered.
void warn_of_idle_parts(Model& model, Schedule& schedule);

}  // namespace muster
