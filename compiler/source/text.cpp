#include "compiler/source/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

namespace muster {
namespace {

constexpr size_t kMostListed = 12;
constexpr int32_t kBadByte = -1;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit` with each character and its bytes.
template <class Visit>
void each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
    const size_t used = length < 0 ? 1 : length;
    visit(length < 0 ? kBadByte : character, text.substr(0, used));
    text.remove_prefix(used);
  }
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const auto length = utf8proc_map(bytes_of(text), std::ssize(text), &result,
                                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(result, std::free);
  return length < 0 ? std::string(text)
                    : std::string(reinterpret_cast<const char*>(result), length);
}

bool is_of_a_word(int32_t character) {
  const auto category = character == kBadByte ? UTF8PROC_CATEGORY_CN : utf8proc_category(character);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

/// In lower case, and with full-width letters as plain ones.
std::string folded(std::string_view text) {
  return is_ascii(text) ? lower_case(text)
                        : mapped(text, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

/// Edits between two words, where swapping neighbours counts as one.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::vector<size_t> row(b.size() + 1, i);
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
    before = std::exchange(last, std::move(row));
  }
  return last.back();
}

}  // namespace

std::optional<size_t> find_bad_utf8(std::string_view text) {
  std::optional<size_t> first;
  each_character(text, [&](int32_t character, std::string_view bytes) {
    if (!first && (character == kBadByte || character == 0)) first = bytes.data() - text.data();
  });
  return first;
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  each_character(text, [&](int32_t, std::string_view) { ++count; });
  return count;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  each_character(text, [&](int32_t character, std::string_view) {
    width += character == kBadByte ? 1 : utf8proc_charwidth(character);
  });
  return width;
}

std::string printable(std::string_view text) {
  std::string shown;
  each_character(text, [&](int32_t character, std::string_view bytes) {
    const bool reorders = (character >= 0x202A && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    if (character == '\t' || character == '\n' || character == '\r') {
      shown += ' ';
    } else if (character == kBadByte || reorders ||
               utf8proc_category(character) == UTF8PROC_CATEGORY_CC) {
      shown += "\uFFFD";
    } else {
      shown += bytes;
    }
  });
  return shown;
}

std::string normalised(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::string plain_cell(std::string_view text) {
  std::string cell;
  each_character(trimmed(text), [&](int32_t character, std::string_view bytes) {
    const bool is_space =
        character != kBadByte && utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
    cell += is_space ? " " : bytes;
  });
  return normalised(trimmed(cell));
}

std::string heading_key(std::string_view text) {
  std::string key;
  bool follows_sign = false;
  each_character(folded(text), [&](int32_t character, std::string_view bytes) {
    if (is_of_a_word(character)) key.append(follows_sign && !key.empty() ? "_" : "").append(bytes);
    follows_sign = !is_of_a_word(character);
  });
  return key;
}

std::string spelling_key(std::string_view text) {
  const std::string lower = folded(text);
  std::string key;
  for (size_t at = 0; at < lower.size(); ++at) {
    const bool is_inside = at > 0 && at + 1 < lower.size();
    const bool is_between_digits = is_inside && is_digit(lower[at - 1]) && is_digit(lower[at + 1]);
    const bool parts_words = lower[at] == '_' ||
                             (is_inside && (lower[at] == ' ' || lower[at] == '-')) ||
                             (is_between_digits && lower[at] == ':');
    if (!parts_words) key += lower[at];
    if (parts_words && is_between_digits) key += '_';
  }
  return key;
}

std::string lower_case(std::string_view text) {
  if (!is_ascii(text)) return mapped(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\u00A0", "\u202F", "\u3000"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> options) {
  return std::ranges::count(options, text) > 0;
}

bool is_word(std::string_view text) {
  bool all_fit = !text.empty() && !is_digit(text.front());
  each_character(text, [&](int32_t character, std::string_view) {
    all_fit &= character == '_' || is_of_a_word(character);
  });
  return all_fit;
}

std::optional<std::string> closest(std::string_view text,
                                   const std::vector<std::string>& candidates) {
  constexpr size_t kLongestCompared = 80;
  if (text.size() > kLongestCompared) return std::nullopt;
  const std::string wanted = lower_case(text);
  std::optional<std::string> best;
  size_t best_distance = (wanted.size() / 3) + 1;
  // A hint is not worth more than a millisecond or so, however long the roster is.
  int64_t letters_left = 200'000;
  for (const std::string& candidate : candidates) {
    if (candidate == text || candidate.size() > kLongestCompared) continue;
    letters_left -= (int64_t{std::ssize(wanted)} + 4) * (std::ssize(candidate) + 4);
    if (letters_left < 0) break;
    const size_t distance = edit_distance(wanted, lower_case(candidate));
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggestion(std::string_view text, const std::vector<std::string>& candidates) {
  const auto best = closest(text, candidates);
  return best ? fmt::format(" Did you mean '{}'?", *best) : "";
}

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  std::string text;
  for (size_t at = 0; at < items.size(); ++at) {
    if (at == kMostListed && at + 1 < items.size()) {
      return fmt::format("{} {} {} others", text, conjunction, items.size() - at);
    }
    if (at > 0) text += at + 1 == items.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += items[at];
  }
  return text;
}

}  // namespace muster
