// An umpire's page as JSON, for a screen with buttons. It has only what the page's viewer may know.
#pragma once

#include <string>

#include "services/umpire/page.h"

namespace muster {

/// `is_shared` is whether the sides hand the screen to each other.
std::string panel_as_json(const Session& session, const Page& page, bool is_shared);
/// The whole game so far.
std::string log_as_json(const Session& session, Viewer viewer);

}  // namespace muster
