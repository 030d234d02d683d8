#pragma once

#include <string>
#include <string_view>

#include "services/play/session.h"

namespace muster {

/// The odds from a game's position as the viewer knows it, solved if that is quick and otherwise
/// sampled. A name keeps them to one measure or one entity. Throws `Mistake`.
std::string describe_prospects(const Session& session, Viewer viewer, std::string_view name);

}  // namespace muster
