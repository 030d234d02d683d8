#include "compiler/check/slips.h"

#include <algorithm>
#include <array>

#include "compiler/source/text.h"

namespace muster {
namespace {

bool is_month(std::string_view text) {
  // With those of German, French and Spanish spreadsheets.
  static constexpr std::array<std::string_view, 24> kStarts{
      "jan",      "feb", "mar",  "apr",  "may",      "jun", "jul", "aug",
      "sep",      "oct", "nov",  "dec",  "mrz",      "mai", "okt", "dez",
      "f\u00E9v", "avr", "juin", "juil", "d\u00E9c", "ene", "abr", "dic"};
  const std::string lower = lower_case(text);
  return count_characters(lower) <= 4 && std::ranges::any_of(kStarts, [&](std::string_view start) {
           return lower.starts_with(start);
         });
}

}  // namespace

std::optional<Mistake> find_spreadsheet_date(const syntax::Name& cell) {
  std::vector<std::string> parts(1);
  for (const char byte : cell.text) {
    if (std::string_view("-/. ").find(byte) == std::string_view::npos) {
      parts.back() += byte;
    } else if (!parts.back().empty()) {
      parts.emplace_back();
    }
  }
  if (parts.back().empty()) parts.pop_back();
  const auto numbers = std::ranges::count_if(parts, is_digits);
  const bool has_month = std::ranges::count_if(parts, is_month) == 1 && numbers > 0 &&
                         numbers + 1 == std::ssize(parts);
  const auto has_two = [&](char sign) { return std::ranges::count(cell.text, sign) == 2; };
  const bool is_all_numbers = numbers == 3 && parts.size() == 3 && is_digit(cell.text.front()) &&
                              (has_two('/') || has_two('.') || has_two('-'));
  if (parts.size() > 3 || (!has_month && !is_all_numbers)) return std::nullopt;
  return Mistake(
      Code::MistypedCell, cell.span,
      "'{}' is a date. A spreadsheet has probably made it from a range such as 5-10. Format "
      "the cells as text and type it again, or write '5 to 10'.",
      cell.text);
}

std::optional<Mistake> find_letter_for_digit(const syntax::Name& cell) {
  const size_t end = std::min(cell.text.find_first_not_of("0123456789lIOo"), cell.text.size());
  const size_t letter = cell.text.find_first_of("lIOo");
  const std::string_view rest = std::string_view(cell.text).substr(end);
  const bool has_digit = std::ranges::any_of(cell.text.substr(0, end), is_digit);
  if (letter >= end || (!has_digit && is_word(rest)) || cell.text == "II" || cell.text == "III")
    return std::nullopt;
  const char typed = cell.text[letter];
  return Mistake(Code::MistypedCell, cell.span,
                 "'{}' has the letter {} where the digit {} would be.", cell.text, typed,
                 typed == 'l' || typed == 'I' ? 1 : 0);
}

bool may_part_thousands(std::string_view number) {
  const size_t sign = number.find_first_of(",.");
  return sign != std::string_view::npos && sign + 4 == number.size() &&
         is_digits(number.substr(0, sign)) && is_digits(number.substr(sign + 1));
}

std::optional<Mistake> find_slip(const Vocabulary& vocabulary, const syntax::Name& cell) {
  if (auto date = find_spreadsheet_date(cell)) return date;
  if (auto letter = find_letter_for_digit(cell)) return letter;
  const size_t end = std::min(cell.text.find_first_not_of("0123456789.,"), cell.text.size());
  const std::string unit(trimmed(std::string_view(cell.text).substr(end)));
  if (end > 0 && is_word(unit) && !vocabulary.units.find(unit) && !minutes_in(unit) &&
      lower_case(unit) != "am" && lower_case(unit) != "pm") {
    const std::string hint = suggestion(unit, vocabulary.units.all_spellings());
    return Mistake(Code::UnknownName, cell.span, "There is no unit '{}'.{}", unit,
                   hint.empty() ? fmt::format(" Declare it with 'unit {}'.", unit) : hint);
  }
  if (may_part_thousands(std::string_view(cell.text).substr(0, end))) {
    const bool is_comma = cell.text[end - 4] == ',';
    return Mistake(Code::MistypedCell, cell.span,
                   "In '{}', the {} could part thousands or decimals. Leave it out, or {}.",
                   cell.text, is_comma ? "comma" : "point",
                   is_comma ? "write a point" : "give at most two decimal places");
  }
  const size_t sign = cell.text.find_first_of(" ,.'");
  if (sign <= 3 && sign > 0 && cell.text.size() >= sign + 4 &&
      is_digits(cell.text.substr(sign + 1, 3)) &&
      cell.text.find_first_not_of("0123456789 ,.'") == std::string::npos) {
    return Mistake(Code::MistypedCell, cell.span,
                   "Write '{}' with nothing between its thousands, and at most two decimal places.",
                   cell.text);
  }
  return std::nullopt;
}

}  // namespace muster
