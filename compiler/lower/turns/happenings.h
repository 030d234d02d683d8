// Phrases such as "Blue is shot at within 3 hexes", which pick out some occurrences of an event.
#pragma once

#include <optional>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

struct Happening {
  Happening(Model& model, const syntax::Expr& phrase);

  /// The number of the event's `subject` parameter, if it has one.
  std::optional<size_t> subject_parameter() const;
  /// Whether its subject is a side, which is then `this side` in the rules that it sets off.
  bool is_about_a_side() const;

  /// Whether an occurrence with these arguments is one of them. With no subject of its own, it is
  /// about the side in hand if there is one.
  ir::Value matches(Emitter& emitter, const std::vector<Typed>& arguments) const;

  const syntax::Expr* written;
  const syntax::Declaration* event = nullptr;
  /// The first word, if it says whom the event is about.
  syntax::Expr subject;
};

/// A scope with the event's parameters in it.
Scope with_arguments(const Scope& scope, const syntax::Declaration& event,
                     const std::vector<Typed>& arguments);

}  // namespace muster
