#pragma once

#include <vector>

#include "compiler/compilation.h"
#include "compiler/lower/schedule.h"

namespace muster {

/// What the results of a lowered program rest on, leaving out what its code never touches.
std::vector<Premise> find_premises(Model& model, const Schedule& schedule);

std::vector<Briefing> read_briefings(Model& model);

}  // namespace muster
