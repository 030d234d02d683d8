#include "compiler/check/cells.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/check/moments.h"
#include "compiler/check/slips.h"
#include "compiler/source/decimals.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using Base = Type::Base;
using syntax::Name;

bool is_dash(std::string_view text) { return is_among(text, {"-", "\u2013", "\u2014"}); }

std::optional<Constant> scaled(Span span, std::string_view amount, int64_t scale, Type type) {
  std::string digits(amount);
  if (std::ranges::count(digits, ',') == 1) digits[digits.find(',')] = '.';
  const auto hundredths = read_hundredths(digits);
  if (!hundredths || (*hundredths * scale) % 100 != 0) return std::nullopt;
  const int64_t value = *hundredths * scale / 100;
  if (std::abs(value) > ir::kNumberLimit) {
    throw Mistake(Code::Limit, span, "This is too large. The most is {}.",
                  ir::kNumberLimit / scale);
  }
  return Constant{std::move(type), static_cast<int32_t>(value)};
}

/// As a spreadsheet writes 25.5 when its cell is set to: 2.55E+01.
std::optional<std::string> without_exponent(std::string_view text) {
  if (text.find_first_of("eE") == std::string_view::npos) return std::nullopt;
  const std::optional<double> number = read_decimal(text);
  if (!number) return std::nullopt;
  const bool is_exact = std::abs((*number * 100) - std::round(*number * 100)) < 1e-6;
  return is_exact ? std::optional(fmt::format("{:.2f}", *number)) : std::nullopt;
}

/// Other spellings of a value, which only its type makes plain.
std::optional<int32_t> read_loosely(const Vocabulary& vocabulary, const Name& cell,
                                    const Type& type) {
  if (const auto found = vocabulary.find_loosely(type, cell.text)) return found;
  std::string key = spelling_key(cell.text);
  if (key == "none") return ir::kNone;
  if (type.base == Base::YesNo && is_among(key, {"yes", "y", "true", "\u2713", "\u2714"})) return 1;
  if (type.base == Base::YesNo && is_among(key, {"no", "n", "false"})) return 0;
  if (type.base == Base::Time || type.base == Base::Duration)
    return read_minutes(vocabulary, cell, type.base);
  if (type.base != Base::Number && type.base != Base::Distance) return std::nullopt;

  // A score to reach is printed as 5+.
  if (type.base == Base::Number && key.ends_with('+')) key.pop_back();
  if (key.size() > 2 && key.ends_with("in") && is_digit(key[key.size() - 3])) key += "ch";
  const int32_t steps = type.base == Base::Number ? 1 : vocabulary.units[type.subject].steps;
  if (const auto bare = scaled(cell.span, without_exponent(cell.text).value_or(key), steps, type))
    return bare->value;
  const auto literal =
      type.base == Base::Distance ? read_literal(vocabulary, {key, cell.span}) : std::nullopt;
  return literal && vocabulary.same_sort(literal->type, type) ? std::optional(literal->value)
                                                              : std::nullopt;
}

/// A value of the type's sort, which may lie outside its range.
std::optional<int32_t> read_any(Vocabulary& vocabulary, const Name& cell, const Type& type) {
  if (type.base == Base::Text) return vocabulary.intern(cell.text);
  if (type.base == Base::Entity) {
    if (const auto entity = vocabulary.find_entity(type.subject, cell)) return entity;
  }
  if (const auto word = vocabulary.find_word(type, cell)) return word;
  if (cell.text == "none") return ir::kNone;
  if (type.base == Base::Distance) {
    if (const auto bare =
            scaled(cell.span, cell.text, vocabulary.units[type.subject].steps, type)) {
      return bare->value;
    }
  }
  const auto literal = read_literal(vocabulary, cell);
  return literal && vocabulary.same_sort(literal->type, type)
             ? literal->value
             : read_loosely(vocabulary, cell, type);
}

Mistake unreadable(const Vocabulary& vocabulary, const Name& cell, const Type& type,
                   std::string_view what) {
  if (!cell) {
    return {Code::Incomplete, cell.span, "{} is missing. It has to be {}.", what,
            vocabulary.describe_fully(type)};
  }
  if (type.base == Base::Time) {
    return {Code::BadValue,
            cell.span,
            "{} has to be {}, not '{}'. A time is like 1:30 PM or 1330, and a date like 2 July "
            "1863 or 1863-07-02.",
            what,
            vocabulary.describe_fully(type),
            cell.text};
  }
  if (type.is_quantity()) {
    if (auto slip = find_slip(vocabulary, cell)) return *slip;
  }
  if (type.base != Base::Entity) {
    const std::vector<std::string> words =
        type.base == Base::YesNo ? std::vector<std::string>{"yes", "no"} : type.words;
    return {Code::BadValue,
            cell.span,
            "{} has to be {}, not '{}'.{}",
            what,
            vocabulary.describe_fully(type),
            cell.text,
            suggestion(cell.text, words)};
  }
  const std::vector<std::string> names = vocabulary.entity_names(type.subject);
  std::string hint = suggestion(cell.text, names);
  if (hint.empty() && !names.empty()) hint = fmt::format(" It can be {}.", listed(names));
  return {Code::UnknownName,
          cell.span,
          "{} has to be {}, and there is none called '{}'.{}",
          what,
          vocabulary.describe(type),
          cell.text,
          hint};
}

struct Affix {
  std::string_view text;
  bool is_prefix;
  bool gives_low;
  bool excludes_end;
};

// A longer affix stands before any that it starts with.
constexpr std::array<Affix, 22> kAffixes{{
    {"up to ", true, false, false},
    {"at most ", true, false, false},
    {"<=", true, false, false},
    {"\u2264", true, false, false},
    {"under ", true, false, true},
    {"less than ", true, false, true},
    {"<", true, false, true},
    {"at least ", true, true, false},
    {">=", true, true, false},
    {"\u2265", true, true, false},
    {"over ", true, true, true},
    {"more than ", true, true, true},
    {">", true, true, true},
    {"+", false, true, false},
    {" or more", false, true, false},
    {" or higher", false, true, false},
    {" or later", false, true, false},
    {"-", false, false, false},
    {"\u2013", false, false, false},
    {" or less", false, false, false},
    {" or lower", false, false, false},
    {" or fewer", false, false, false},
}};

Pattern::Term read_term(std::string_view text) {
  if (const auto open = Pattern::open_term(text)) return *open;
  // As in 3+ hexes.
  if (const size_t plus = text.find_first_not_of("0123456789.");
      plus > 0 && plus < text.size() && text[plus] == '+' &&
      std::ranges::none_of(text.substr(plus), is_digit)) {
    return {std::string(text.substr(0, plus)).append(text.substr(plus + 1)), ""};
  }
  // The search starts one byte in, so that a minus sign is not taken for a dash.
  for (const std::string_view link :
       {" to ", "\u2013", "\u2014", "\u2011", "\u2012", "\u2212", "..", "\u2026", "-"}) {
    const size_t at = text.find(link, 1);
    if (at == std::string_view::npos || (link != " to " && text.find_first_of("0123456789") > 1)) {
      continue;
    }
    return {std::string(trimmed(text.substr(0, at))),
            std::string(trimmed(text.substr(at + link.size())))};
  }
  return {std::string(text), std::string(text), false, true};
}

/// As in 2,5cm. A list of distances would give the first its unit too, or a space after it.
bool is_decimal_comma(std::string_view text, size_t at) {
  const size_t end = text.find_first_not_of("0123456789", at + 1);
  if (at == 0 || !is_digit(text[at - 1]) || end == at + 1 || end > at + 3) return false;
  const std::string_view after = trimmed(text.substr(end));
  const bool is_link = after.starts_with("or ") || after.starts_with("to ");
  const bool is_range = !after.empty() && (after.starts_with('-') || after.starts_with("\u2013"));
  const bool ends_in_unit = !is_digit(text.back()) && text.find_last_of("+-") + 1 != text.size() &&
                            text.find(" or ") == std::string_view::npos;
  return !after.empty() && !after.starts_with(',') && !after.starts_with('+') &&
         ((!is_link && !is_range) || ends_in_unit);
}

/// Where the first comma or 'or' is, and how long it is. The 'or' of "6 or more" is not one.
std::pair<size_t, size_t> find_separator(std::string_view text) {
  size_t word = text.find(" or ");
  const auto is_affix = [&](const Affix& affix) {
    return affix.text.starts_with(" or ") && text.substr(word).starts_with(affix.text);
  };
  while (word != std::string_view::npos && std::ranges::any_of(kAffixes, is_affix)) {
    word = text.find(" or ", word + 1);
  }
  size_t comma = text.find(',');
  while (comma != std::string_view::npos && is_decimal_comma(text, comma))
    comma = text.find(',', comma + 1);
  return word < comma ? std::pair(word, size_t{4})
                      : std::pair(std::min(comma, text.size()), size_t{1});
}

}  // namespace

std::optional<Constant> read_literal(const Vocabulary& vocabulary, const Name& cell) {
  const std::string lower = lower_case(cell.text);
  // Spreadsheets write TRUE and FALSE.
  if (lower == "yes" || cell.text == "TRUE") return Constant{Type::yes_no(), 1};
  if (lower == "no" || cell.text == "FALSE") return Constant{Type::yes_no(), 0};
  const std::string_view text = cell.text;
  const size_t last_digit = text.find_last_of("0123456789");
  const std::string_view amount = text.substr(0, last_digit + 1);
  const std::string_view unit_name = trimmed(text.substr(amount.size()));
  std::optional<Constant> found;
  if (unit_name.empty()) found = scaled(cell.span, amount, 1, Type::number());
  if (found) found->type.digits = padded_width(amount);
  if (const auto unit = vocabulary.units.find(unit_name)) {
    found = scaled(cell.span, amount, vocabulary.units[*unit].steps, Type::distance(*unit));
  }
  if (const auto minutes = minutes_in(unit_name)) {
    found = scaled(cell.span, amount, *minutes, Type::duration());
  }
  if (found) return found;
  const auto moment = Moment::read_if_plain(cell);
  return moment ? std::optional(Constant{Type::time(),
                                         moment->since_first_day(vocabulary.program().calendar)})
                : std::nullopt;
}

std::optional<int32_t> read_minutes(const Vocabulary& vocabulary, const Name& cell, Base base) {
  if (base == Base::Time) {
    const auto moment = Moment::read(cell);
    return moment ? std::optional(moment->since_first_day(vocabulary.program().calendar))
                  : std::nullopt;
  }
  const std::string text = spelling_key(cell.text);
  const size_t end = text.find_last_of("0123456789") + 1;
  const auto minutes = minutes_in_any(text.substr(end));
  const auto length =
      minutes ? scaled(cell.span, text.substr(0, end), *minutes, Type::duration()) : std::nullopt;
  return length ? std::optional(length->value) : std::nullopt;
}

int32_t padded_width(std::string_view text) {
  const bool is_padded =
      text.size() > 1 && text.size() <= ir::kMostDigits && text.front() == '0' && is_digits(text);
  return is_padded ? static_cast<int32_t>(text.size()) : 0;
}

bool is_blank(const Name& cell) { return !cell || is_dash(cell.text); }

int32_t read_value(Vocabulary& vocabulary, const Name& cell, const Type& type,
                   std::string_view what) {
  const bool is_not_applicable = type.base != Base::Text && lower_case(cell.text) == "n/a";
  if (type.range.optional && (is_blank(cell) || is_not_applicable)) return ir::kNone;
  const auto value = read_any(vocabulary, cell, type);
  if (!value || (*value < ir::kFirstWord && !type.range.contains(*value))) {
    throw unreadable(vocabulary, cell, type, what);
  }
  return *value;
}

std::optional<Pattern::Term> Pattern::open_term(std::string_view text) {
  const std::string lower = lower_case(text);
  for (const Affix& affix : kAffixes) {
    if (lower.size() != text.size() ||
        !(affix.is_prefix ? lower.starts_with(affix.text) : lower.ends_with(affix.text))) {
      continue;
    }
    const std::string end(trimmed(
        text.substr(affix.is_prefix ? affix.text.size() : 0, text.size() - affix.text.size())));
    if (!end.empty())
      return Term{affix.gives_low ? end : "", affix.gives_low ? "" : end, affix.excludes_end};
  }
  return std::nullopt;
}

Pattern::Pattern(const Name& cell) : span(cell.span) {
  const std::string lower = lower_case(cell.text);
  if (!cell) throw Mistake(Code::BadValue, span, "This cell is empty. For 'never', write '-'.");
  if (auto date = find_spreadsheet_date(cell)) throw Mistake(*date);
  is_automatic = is_among(lower, {"auto", "automatic"});
  is_rest = is_among(lower, {"otherwise", "any"});
  if (is_automatic || is_rest || is_dash(lower) || is_among(lower, {"n/a", "never"})) return;
  for (std::string_view rest = cell.text; !rest.empty();) {
    if (trimmed(rest).starts_with('"') && std::ranges::count(rest, '"') > 1 &&
        !trimmed(rest).starts_with("\"\"")) {
      const size_t open = rest.find('"') + 1;
      const std::string quoted(rest.substr(open, rest.find('"', open) - open));
      terms.push_back({quoted, quoted, false, true});
      rest.remove_prefix(std::min(open + quoted.size() + 1, rest.size()));
      rest.remove_prefix(
          std::min(find_separator(rest).first + find_separator(rest).second, rest.size()));
      continue;
    }
    const auto [at, length] = find_separator(rest);
    if (trimmed(rest.substr(0, at)).empty()) {
      throw Mistake(Code::BadValue, span, "Something is missing between the commas here.");
    }
    terms.push_back(read_term(trimmed(rest.substr(0, at))));
    rest.remove_prefix(std::min(at + length, rest.size()));
  }
}

std::vector<ir::Range> Pattern::values(Vocabulary& vocabulary, const Type& type) const {
  const auto read = [&](const std::string& text) {
    if (const auto value = read_any(vocabulary, {text, span}, type)) return *value;
    throw unreadable(vocabulary, {text, span}, type, "This");
  };
  const ir::Range everything = type.is_quantity() ? ir::Range::any_number() : type.range;
  std::vector<ir::Range> runs;
  for (const Term& term : terms) {
    const int32_t step = term.excludes_end ? 1 : 0;
    const int32_t low = term.low.empty() ? everything.low : read(term.low);
    const int32_t high = term.high.empty() ? everything.high : read(term.high);
    if (!term.is_single && (low == ir::kNone || high == ir::kNone)) {
      throw Mistake(Code::BadValue, span, "'none' cannot be the end of a range.");
    }
    runs.push_back({term.low.empty() ? low : low + step, term.high.empty() ? high : high - step});
    if (runs.back().low > runs.back().high) {
      throw Mistake(Code::BadValue, span, "This range runs backwards. Put the lower end first.");
    }
  }
  return runs;
}

}  // namespace muster
