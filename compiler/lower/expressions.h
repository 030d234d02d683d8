// Checks expressions and lowers them, in one walk. Everything here throws `Mistake`.
#pragma once

#include "compiler/lower/emitter.h"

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

/// Runs `body` under the condition, if there is one. The condition alone sees `scope`.
void when_holds(Emitter& emitter, const syntax::Expr& condition, const Scope& scope,
                const std::function<void()>& body);

// conversions.cpp

Typed convert(Emitter& emitter, const Typed& value, const Type& type, Span span,
              std::string_view what);
/// With a fault if it is none, or a word where a quantity is needed.
Typed demand_value(Emitter& emitter, const Typed& value, Span span, bool words_allowed = true);
/// Brings two values to one type that holds both.
std::pair<Typed, Typed> unify(Emitter& emitter, const Typed& a, const Typed& b, Span span);
/// The type for something that is declared only by its first value.
Type declared_like(Model& model, const Type& type, Span span);
/// Whether the value lies in one of the ranges.
ir::Value is_among(Emitter& emitter, ir::Value value, const std::vector<ir::Range>& ranges);
/// One row of bands, applied to a value.
ir::Value band(Emitter& emitter, const std::string& name, std::vector<ir::Bands::Band> bands,
               ir::Value value);

// arithmetic.cpp

Typed lower_quantity(Emitter& emitter, const syntax::Expr& expr);
Typed lower_negation(Emitter& emitter, const syntax::Expr& expr);
/// `a` and `b` are the operands of `expr`, already lowered.
Typed lower_arithmetic(Emitter& emitter, const syntax::Expr& expr, const Typed& a, const Typed& b);
Typed lower_comparison(Emitter& emitter, const syntax::Expr& expr);
Typed lower_extreme(Emitter& emitter, const syntax::Expr& call);
/// With a fault if it has left the language's numbers.
ir::Value within_limit(Emitter& emitter, ir::Value value, Span span);

}  // namespace muster
