#pragma once

#include <vector>

#include "compiler/lower/turns/schedule.h"
#include "compiler/outline/premise.h"

namespace muster {

/// What the results of a lowered program rest on, leaving out what its code never touches.
std::vector<Premise> find_premises(Model& model, const Schedule& schedule);

std::vector<Briefing> read_briefings(Model& model);

}  // namespace muster
