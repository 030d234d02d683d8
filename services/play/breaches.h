// The requirements on the starting position and on the set-up, as tested at any point of a game.
#pragma once

#include <string>
#include <vector>

#include "services/play/session.h"

namespace muster {

struct Breach {
  const Outline::Query* requirement;
  /// The entity that breaks it, or 0 if it is of the whole game.
  int32_t subject;
  /// A side, `ir::kEveryone` or `ir::kUmpireOnly`.
  int32_t audience;
  std::string text;
};

std::vector<Breach> breaches_in(const CompiledRules& rules, const Game& game);
/// Those that a field would be to blame for, if it were given the value.
std::vector<Breach> breaches_by(const CompiledRules& rules, const Game& game, FieldOf place,
                                int32_t value);
/// Whether another value there might mend it.
bool bears_on(const CompiledRules& rules, FieldOf place, const Breach& breach);

}  // namespace muster
