// A game as a self-contained text. docs/embedding.md describes the format.
#pragma once

#include <memory>
#include <string>

#include "services/play/session.h"

namespace muster {

/// Every later release opens this version.
inline constexpr int kSavedGameVersion = 1;

std::string save_game(const Session& session);

/// Plays the game again from its journal, and checks each step. Throws `Mistake` within the text.
/// If `known` are the very rules that were saved, they are not compiled again.
std::unique_ptr<Session> load_game(const Sources& sources, Span text,
                                   const Accelerators& accelerators, const SharedRules& known = {});

}  // namespace muster
