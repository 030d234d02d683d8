// Keeps one side's secrets from the others, by following them through values and conditions.
//
// Reading a secret field adds to `Emitter::secrets`, where it stays until the statement ends. The
// body of an `if` or a `for` is part of its statement, so it inherits what the condition read.
// Whatever shows or stores a value first checks that its audience may know all of them.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// The side that knows a field of an entity, or no value if everyone does.
ir::Value knower_of(Emitter& emitter, const Field& field, ir::Value entity);

Holder holder_of(Emitter& emitter, const Field& field, ir::Value entity);

void note_read(Emitter& emitter, const Field& field, ir::Value entity);
/// Notes a secret that `knower` has, or with no value one that no single side has.
void note_secret(Emitter& emitter, std::string name, ir::Value knower,
                 Secret::Sort sort = Secret::Sort::Real);

/// Notes that a name from `let` or `for` has been read.
void note_binding(Emitter& emitter, const Binding& binding);
/// Revealing the name reveals the secrets from `first` on, as far as its value shows them.
void name_secrets(Emitter& emitter, size_t first, Span name);
/// Says what the secrets from `first` on have been read for, unless that is settled.
void settle_use(Emitter& emitter, size_t first, Secret::Use use);
/// Dice and choices that are out of view are a real secret, even if nothing else there is.
void note_chance(Emitter& emitter);
/// Ends any reveal of it. Throws `Mistake` if the loop in hand has already made use of one.
void note_change(Emitter& emitter, const Holder& holder);

/// Whether everyone knows all that has been read, on the way to setting `target`.
bool is_common_knowledge(const Emitter& emitter, const Holder& target);
bool rests_on_real_secret(const Emitter& emitter);

/// The audience for something that depends on all that has been read.
ir::Value who_knows(Emitter& emitter);

/// Throws `Mistake` if the side, or with no value everyone, would learn a secret by `doing` this.
/// Where that depends on the game, it is checked in play.
void demand_may_know(Emitter& emitter, ir::Value side, Span span, std::string_view doing);
/// The same for a side that only sees that something has happened.
void demand_may_notice(Emitter& emitter, ir::Value side, Span span, std::string_view doing);
/// The same for an audience that `who_knows` gave.
void demand_audience_may_know(Emitter& emitter, ir::Value audience, Span span,
                              std::string_view doing);

}  // namespace muster
