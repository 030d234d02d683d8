// The names by which options reach the parts of a ruleset. docs/tuning.md lists the spellings.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/compose/part.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// The place of the '=' in NAME=VALUE. One in a heading such as `[<=3]` is part of the name.
size_t find_equals_sign(std::string_view option);

/// The text without the quotation marks or apostrophes round it, if it has any.
std::string_view unquoted(std::string_view text);

/// What a name such as `Guards.speed` or `morale[1, routs]` stands for, among declarations
/// that have had their edits applied. It gives nothing for a plain name that the rules lack, and
/// otherwise throws `Mistake`.
std::optional<Part> find_part(const Sources& sources, Span name,
                              const std::vector<const syntax::Declaration*>& declarations);

/// What a roster line or a deck gives to a field or a card, however its column is headed.
const syntax::Binding* find_binding(const std::vector<syntax::Binding>& bindings,
                                    const std::string& name);

}  // namespace muster
