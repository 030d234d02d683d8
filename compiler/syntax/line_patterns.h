#pragma once

#include <string_view>

namespace muster::syntax {

/// A line to copy, for one that starts with the word, or nothing if no line does.
std::string_view pattern_for(std::string_view first_word);
/// How to write what a word after dice, such as `reroll`, seems to ask for. It can be empty.
std::string_view advice_on_throw(std::string_view word);

}  // namespace muster::syntax
