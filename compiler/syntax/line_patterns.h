#pragma once

#include <string_view>

namespace muster::syntax {

/// A line to copy, for one that starts with the word, or nothing if no line does.
std::string_view pattern_for(std::string_view first_word);

}  // namespace muster::syntax
