#pragma once

#include <functional>

#include "tools/play/screen.h"

namespace muster {

/// Takes commands and answers from the terminal until the players leave. `save` is called after
/// anything that changes the game.
void umpire(Session& session, Viewer viewer, const std::function<void()>& save);

}  // namespace muster
