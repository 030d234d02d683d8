#include "compiler/grid/headings.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {
namespace {

std::vector<std::string> words_of_heading(std::string_view cell) {
  std::vector<std::string> words(1);
  for (const char byte : heading_key(cell)) {
    if (byte == '_') {
      words.emplace_back();
    } else {
      words.back() += byte;
    }
  }
  return words;
}

}  // namespace

bool looks_like_rolls(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) &&
         std::ranges::all_of(words_of_heading(cell), [](const std::string& word) {
           return is_digits(word) ||
                  is_among(word, {"or", "to", "more", "less", "up", "at", "least", "most", "over",
                                  "under", "than", "higher", "lower", "fewer", "later"});
         });
}

bool looks_like_roll_heading(std::string_view cell) {
  return lower_case(cell) == "d%" ||
         std::ranges::any_of(words_of_heading(cell), [](const std::string& word) {
           return leading_dice(word) > 0 ||
                  is_among(word, {"roll", "rolls", "rolled", "die", "dice", "dr", "throw"});
         });
}

size_t leading_dice(std::string_view text) {
  const size_t letter = text.find_first_not_of("0123456789");
  if (letter == std::string_view::npos || (text[letter] != 'd' && text[letter] != 'D')) return 0;
  const size_t end = std::min(text.find_first_not_of("0123456789", letter + 1), text.size());
  return end > letter + 1 ? end : 0;
}

}  // namespace muster
