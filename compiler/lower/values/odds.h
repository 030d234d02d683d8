// The odds of an attack, and their place in a combat results table.
#pragma once

#include <optional>

#include "compiler/lower/values/lists.h"

namespace muster {

Type strength_type();
Type shift_type();

/// Gives nothing, and writes nothing, unless it is `a against b` or a name for that.
std::optional<AttackOdds> lower_if_odds(Emitter& emitter, const syntax::Expr& expr);

NotOneValue odds_for_value(Span span);

/// The heading that is so many on from another. One that is not odds stays as it is.
Typed shifted_column(Emitter& emitter, const Table& table, const Table::Key& key,
                     const Typed& heading, ir::Value shift, Span span);

/// The heading that the odds round down to, after their shift. Past the last column they stay in
/// it. Below the first is a fault, unless its heading is open.
Typed column_for(Emitter& emitter, const Table& table, const Table::Key& key,
                 const AttackOdds& odds, Span span);

}  // namespace muster
