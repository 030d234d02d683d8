#pragma once

#include <functional>
#include <string_view>

#include "services/play/session.h"

namespace muster {

/// Reads "turn 5", a time or "the end", and gives a test of whether the game has got there. Throws
/// `Mistake` unless it is still to come.
std::function<bool()> read_destination(const Session& session, std::string_view text);

}  // namespace muster
