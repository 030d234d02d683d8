#pragma once

#include <string>
#include <string_view>

#include "services/play/session.h"
#include "services/results/results.h"

namespace muster {

/// The odds from a game's position as the viewer knows it, solved if that is quick and otherwise
/// sampled. Throws `Mistake`.
Results prospects(const Session& session, Viewer viewer);
/// As text. A name keeps them to one measure or one entity.
std::string describe_prospects(const Session& session, Viewer viewer, std::string_view name);

}  // namespace muster
