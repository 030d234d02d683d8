// What a cell seems to be from its spelling alone, which shows how a table is laid out.
#pragma once

#include <string_view>

namespace muster {

/// Such as 3, 2-5, 4+ or "2 or less".
bool looks_like_rolls(std::string_view cell);

/// Such as "Die Roll", "1d6" or "dice: 1d100".
bool looks_like_roll_heading(std::string_view cell);

/// The length of the dice, such as 2d6, that the text starts with.
size_t leading_dice(std::string_view text);

}  // namespace muster
