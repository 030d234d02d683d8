#pragma once

#include <functional>

#include "compiler/check/type.h"
#include "compiler/compose/ruleset.h"

namespace muster {

/// A system says nothing of how long a game is, and is checked as if it were this long.
inline constexpr int32_t kStandInTurns = 100;

/// The date of the first turn, which has to be known before any other date can be read.
void set_first_day(const Ruleset& ruleset, ir::Program& program);

/// Works out how many turns there are, and when each starts. Both throw `Mistake`.
void set_turns(const Ruleset& ruleset,
               const std::function<int32_t(const syntax::Expr&, const Type&)>& evaluate,
               ir::Program& program);

}  // namespace muster
