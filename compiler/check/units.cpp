#include "compiler/check/units.h"

#include <algorithm>
#include <numeric>

#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

/// This still leaves room for distances of a thousand of any unit.
constexpr int64_t kMostSteps = 1'000'000;

}  // namespace

std::optional<int64_t> read_hundredths(std::string_view text) {
  int64_t sign = 1;
  for (const std::string_view mark : {"+", "-", "\u2212"}) {
    if (!text.starts_with(mark)) continue;
    sign = mark == "+" ? 1 : -1;
    text.remove_prefix(mark.size());
    break;
  }
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (point == 0 || fraction.size() > 2 || (fraction.empty() && point < text.size())) {
    return std::nullopt;
  }
  int64_t hundredths = 0;
  const std::string digits =
      std::string(text.substr(0, point)).append(fraction).append(2 - fraction.size(), '0');
  for (const char digit : digits) {
    if (!is_digit(digit)) return std::nullopt;
    // Anything this large is refused later, and stopping here keeps products within 64 bits.
    hundredths = std::min<int64_t>((hundredths * 10) + (digit - '0'), 1'000'000'000'000);
  }
  return sign * hundredths;
}

std::optional<int32_t> minutes_in(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "minute") return 1;
  if (word == "hour") return 60;
  if (word == "day") return 24 * 60;
  return std::nullopt;
}

std::optional<int32_t> minutes_in_any(std::string_view word) {
  if (is_among(word, {"week", "weeks"})) return 7 * 24 * 60;
  if (is_among(word, {"hr", "hrs"})) return 60;
  return is_among(word, {"min", "mins"}) ? 1 : minutes_in(word);
}

Units::Units(const Ruleset& ruleset, Diagnostics& diagnostics)
    : units_{
          {{"hexes", "hex"}, 0}, {{"cm"}, 1}, {{"inches", "inch", "\"", "\u201D", "\u2033"}, 2}} {
  for (const auto& [declaration, declared] : ruleset.all<syntax::Unit>()) {
    Unit unit{{}, static_cast<int32_t>(units_.size())};
    for (const syntax::Name& spelling : declared->spellings) {
      if (find(spelling.text) || minutes_in(spelling.text)) {
        diagnostics.add(
            Mistake(Code::Duplicate, spelling.span, "'{}' is a unit already.", spelling.text));
      }
      unit.spellings.push_back(spelling.text);
    }
    units_.push_back(unit);
  }
  for (const auto& rate : ruleset.all<syntax::Rate>()) {
    diagnostics.attempt([&] { add_rate(*rate.second, rate.first->span); });
  }
}

void Units::add_rate(const syntax::Rate& rate, Span span) {
  struct Side {
    int32_t family;
    int64_t steps;
  };
  const auto read = [&](const syntax::Expr& distance) {
    const auto unit = distance.is<form::Quantity>() ? find(distance.name.text) : std::nullopt;
    const auto amount =
        unit ? read_hundredths(distance.parts<form::Quantity>().amount.name.text) : std::nullopt;
    if (!unit || !amount || *amount <= 0) {
      throw Mistake(Code::WrongType, distance.span,
                    "Each half of a rate is a distance, as in: rate 4\" = 10cm");
    }
    return Side{units_[*unit].family, *amount * units_[*unit].steps};
  };
  const Side left = read(rate.left);
  const Side right = read(rate.right);
  if (left.family == right.family) {
    if (left.steps != right.steps)
      throw Mistake(Code::BadValue, span, "This rate contradicts an earlier one.");
    return;
  }
  const int64_t common = std::gcd(left.steps, right.steps);
  for (Unit& unit : units_) {
    if (unit.family != left.family && unit.family != right.family) continue;
    const int64_t factor = (unit.family == left.family ? right.steps : left.steps) / common;
    if (factor > kMostSteps / unit.steps) {
      throw Mistake(Code::Limit, span, "This rate is too fine to keep exact. Round it.");
    }
    unit.steps *= static_cast<int32_t>(factor);
    unit.family = left.family;
  }
}

std::optional<int32_t> Units::find(std::string_view spelling) const {
  for (int32_t unit = 0; unit < std::ssize(units_); ++unit) {
    if (std::ranges::count(units_[unit].spellings, spelling) > 0) return unit;
  }
  return std::nullopt;
}

std::vector<std::string> Units::all_spellings() const {
  std::vector<std::string> all;
  for (const Unit& unit : units_) {
    all.insert(all.end(), unit.spellings.begin(), unit.spellings.end());
  }
  return all;
}

}  // namespace muster
