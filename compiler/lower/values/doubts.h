// Warnings of comparisons that are sound, but can hardly be what their author meant.
#pragma once

#include <string>
#include <string_view>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// `other` is like 1-3, and `reading` is what it is taken for.
void warn_of_dash(Model& model, const syntax::Expr& other, std::string_view reading);

/// For a text that nothing has mentioned before, and that is a slip away from one that the value
/// can be.
void warn_of_misspelt_text(Emitter& emitter, const Typed& value, const std::string& text,
                           Span span);

/// `2d6 is 13`, `d10 is 0`, or `is none` of a value that has the word None.
void warn_if_never_equal(Emitter& emitter, const form::Compare& comparison, const Typed& value,
                         ir::Value equal);

void warn_of_early_times(Model& model, const syntax::Expr& subject,
                         std::initializer_list<const syntax::Expr*> others);
void warn_if_between_turns(Model& model, const syntax::Expr& subject, const syntax::Expr& moment);

}  // namespace muster
