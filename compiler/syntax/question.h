// The text of a question that is put to some rules from outside them.
#pragma once

#include <optional>
#include <utility>

#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "compiler/syntax/declarations.h"

namespace muster::syntax {

/// A part of a question that says when it is meant, as in `strength on turn 3` or `held by 2 PM`.
struct Timed {
  Expr value;
  Expr limit;
  /// Whether any phase up to the limit will do.
  bool is_deadline = false;
  bool is_by_clock = false;
};

/// No rule can be written so, and so it has no form of its own. It is held as a call.
std::optional<Timed> as_timed(const Expr& expr);

/// `is not arrived by 2 PM` could deny the whole, or only what `by` waits for.
class NegatedDeadline : public Mistake {
 public:
  explicit NegatedDeadline(Mistake why) : Mistake(std::move(why)) {}
};

/// Reads what could follow `measure x =`, with `Timed` parts too. Throws `Mistake`.
Measure parse_question(const Sources& sources, Span text);

}  // namespace muster::syntax
