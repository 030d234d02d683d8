// Checks expressions and lowers them, in one walk. Everything here throws `Mistake`.
#pragma once

#include <vector>

#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// `hint` is the type that is wanted, which settles what a bare word or a cell means.
Typed lower(Emitter& emitter, const syntax::Expr& expr, const Type* hint = nullptr);

/// As a value of the type, with a fault in play if it can fall outside it. `what` starts a
/// sentence.
Typed lower_as(Emitter& emitter, const syntax::Expr& expr, const Type& type, std::string_view what);
ir::Value lower_condition(Emitter& emitter, const syntax::Expr& expr);
Typed lower_side(Emitter& emitter, const syntax::Expr& expr, std::string_view what);
/// A whole number that is not none.
Typed lower_number(Emitter& emitter, const syntax::Expr& expr);

/// Opens a block for each part of a condition, if there is one. The condition alone sees `scope`.
std::vector<ir::Builder::Block> open_where_holds(Emitter& emitter, const syntax::Expr& condition,
                                                 const Scope& scope);

/// Runs `body` inside those.
[[gnu::always_inline]] inline void when_holds(Emitter& emitter, const syntax::Expr& condition,
                                              const Scope& scope, const auto& body) {
  std::vector<ir::Builder::Block> blocks = open_where_holds(emitter, condition, scope);
  body();
  for (; !blocks.empty(); blocks.pop_back()) emitter.ir.close(blocks.back());
}

}  // namespace muster
