// The text of a question that is put to some rules from outside them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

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

/// Reads what could follow `measure x =`, with `Timed` parts too. Dice that are spelt as one of
/// `named_dice` are read as a name. Throws `Mistake`.
Measure parse_question(const Sources& sources, Span text,
                       const std::set<std::string>& named_dice = {});

/// Each time that it spells out dice, such as 2d6. Throws `Mistake`.
std::vector<Name> dice_in(const Sources& sources, Span text);

}  // namespace muster::syntax
