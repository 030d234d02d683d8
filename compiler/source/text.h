// Small jobs on UTF-8 text.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

/// Where the text first stops being UTF-8, if it does.
std::optional<size_t> find_bad_utf8(std::string_view text);

size_t count_characters(std::string_view text);
/// Columns on a terminal, where some characters take two and some none.
size_t display_width(std::string_view text);

/// Replaces whatever a terminal would obey rather than show.
std::string printable(std::string_view text);

/// One spelling for names that look the same but are composed differently.
std::string normalised(std::string_view text);
/// The same for a cell, trimmed and with a word processor's spaces as plain ones.
std::string plain_cell(std::string_view text);
/// The name that a heading stands for: in lower case, with `_` for each run of other signs within
/// it.
std::string heading_key(std::string_view text);
/// The same for "Heavy Cavalry", "heavy_cavalry" and "HeavyCavalry", but not for "B+" and "B".
std::string spelling_key(std::string_view text);
std::string lower_case(std::string_view text);
/// Removes spaces from both ends, the non-breaking kind included.
std::string_view trimmed(std::string_view text);

bool is_digit(char character);
bool is_digits(std::string_view text);
bool is_among(std::string_view text, std::initializer_list<std::string_view> options);
/// Whether the text could be a name in a ruleset.
bool is_word(std::string_view text);

/// The candidate that the text is most likely a misspelling of, if any is close.
std::optional<std::string> closest(std::string_view text,
                                   const std::vector<std::string>& candidates);
/// " Did you mean ...?", or nothing.
std::string suggestion(std::string_view text, const std::vector<std::string>& candidates);

/// Such as 1,000,000.
std::string with_commas(uint64_t number);

/// Such as "a, b or c". A long list is cut short.
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "or");

}  // namespace muster
