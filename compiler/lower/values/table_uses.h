// Looking values up in tables, and rolling on them.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_look_up(Emitter& emitter, const syntax::Expr& call, const syntax::Declaration& table,
                    const Type* hint);
Typed lower_roll_on(Emitter& emitter, const syntax::Expr& expr, const Type* hint);

/// What a table gives for keys that have been lowered, with its own dice if it has any.
Typed consult(Emitter& emitter, int32_t id, const std::vector<Typed>& keys, const syntax::Expr& use,
              const Type* hint = nullptr);

/// The cell of a `needing` table as it is printed, such as 4+, without rolling.
Typed score_needed(Emitter& emitter, const Table& table, const std::vector<Typed>& keys, Span span);

/// One column of a row. With no name, the first.
Typed row_cell(Emitter& emitter, const Typed& row, const syntax::Name& column,
               const Type* hint = nullptr);

}  // namespace muster
