// What names and fields refer to.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_name(Emitter& emitter, const syntax::Expr& expr, const Type* hint);
Typed lower_this(Emitter& emitter, const syntax::Expr& expr);
Typed lower_member(Emitter& emitter, const syntax::Expr& expr, const Type* hint);

Typed this_side(Emitter& emitter, Span span);
Typed current_time(Emitter& emitter, Span span);
/// A time with no date is on the first day, which in a night game is seldom what was meant.
void warn_if_before_play(Model& model, const syntax::Expr& moment);
/// Whether a name means anything here, apart from being a word.
bool is_declared(Emitter& emitter, const syntax::Name& name);

/// A field of one entity, or a track with the entity 0.
struct Place {
  const Field* field;
  Typed entity;
};

Place lower_place(Emitter& emitter, const syntax::Expr& expr);
/// The field that a bare name or `owner.name` means, if it means one.
std::optional<Place> find_place(Emitter& emitter, const syntax::Expr& expr);
Typed read_field(Emitter& emitter, const Field& field, const Typed& entity, Span span);

}  // namespace muster
