#include "compiler/check/moments.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

namespace chrono = std::chrono;

/// Keeps minutes well inside the language's numbers.
constexpr int32_t kMostDays = 100'000;

/// Runs of digits and runs of letters. Anything else only separates them, apart from a colon.
std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts;
  int last_sort = 0;
  for (const char byte : lower_case(text)) {
    int sort = byte == ':' ? 3 : 0;
    if (is_digit(byte)) sort = 1;
    if (byte >= 'a' && byte <= 'z') sort = 2;
    if (sort != 0 && sort != last_sort) parts.emplace_back();
    if (sort != 0) parts.back() += byte;
    last_sort = sort;
  }
  return parts;
}

std::optional<int32_t> as_number(const std::string& part) {
  return !part.empty() && is_digit(part.front()) && part.size() <= 6
             ? std::optional(std::stoi(part))
             : std::nullopt;
}

std::optional<unsigned> as_month(const std::string& part) {
  static constexpr std::array<std::string_view, 12> kMonths{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto* found = std::ranges::find_if(
      kMonths, [&](std::string_view month) { return part.size() >= 3 && month.starts_with(part); });
  return found == kMonths.end() ? std::nullopt
                                : std::optional<unsigned>(found - kMonths.begin() + 1);
}

/// Takes the time of day from the front of the parts.
std::optional<int32_t> take_minutes(std::vector<std::string>& parts, Span span) {
  const auto take = [&] {
    std::string part = parts.empty() ? "" : parts.front();
    if (!parts.empty()) parts.erase(parts.begin());
    return part;
  };
  const auto next_is = [&](std::string_view part) {
    return !parts.empty() && parts.front() == part;
  };
  if (next_is("noon") || next_is("midnight")) {
    return take() == "noon" ? kMinutesPerDay / 2 : kMinutesPerDay;
  }

  const auto hour = as_number(take());
  const bool has_minutes = next_is(":");
  if (has_minutes) take();
  const auto minute = has_minutes ? as_number(take()) : 0;
  const bool has_half = next_is("am") || next_is("pm");
  if (!hour || !minute || (!has_minutes && !has_half)) return std::nullopt;
  if (*minute > 59 || *hour > (has_half ? 12 : 23) || (has_half && *hour == 0)) {
    throw Mistake(Code::BadTime, span, "No clock shows this time.");
  }
  if (!has_half) return (*hour * 60) + *minute;
  return (((*hour % 12) + (take() == "pm" ? 12 : 0)) * 60) + *minute;
}

}  // namespace

std::optional<Moment> Moment::read(const syntax::Name& text) {
  std::vector<std::string> parts = split(text.text);
  const auto minutes = take_minutes(parts, text.span);
  if (!minutes) return std::nullopt;
  Moment moment{.minutes = *minutes, .span = text.span};
  if (parts.empty()) return moment;
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  if (parts[0] == "day") {
    moment.day = as_number(parts[1]);
    return moment.day && parts.size() == 2 ? std::optional(moment) : std::nullopt;
  }
  if (as_month(parts[0])) std::swap(parts[0], parts[1]);
  const auto day = as_number(parts[0]);
  const auto month = as_month(parts[1]);
  const auto year = parts.size() == 3 ? as_number(parts[2]) : 2000;
  if (!day || !month || !year) return std::nullopt;
  moment.date = chrono::month{*month} / std::min(*day, 99);
  if (*year > 9999 || !(chrono::year{*year} / *moment.date).ok()) {
    throw Mistake(Code::BadTime, text.span, "No calendar has this date.");
  }
  if (parts.size() == 3) moment.year = chrono::year{*year};
  return moment;
}

int32_t Moment::since_first_day(const ir::Calendar& calendar) const {
  int64_t days = day.value_or(1) - 1;
  if (date) {
    if (!calendar.first_day) {
      throw Mistake(Code::BadTime, span,
                    "This has a date, but 'play from' gives none to count from.");
    }
    const chrono::year_month_day first = chrono::year(calendar.first_day->year) /
                                         calendar.first_day->month / calendar.first_day->day;
    const bool comes_next_year = date->month() < first.month();
    const chrono::year in_year =
        year.value_or(first.year() + chrono::years{comes_next_year ? 1 : 0});
    days = (chrono::sys_days{in_year / *date} - chrono::sys_days{first}).count();
  }
  if (std::abs(days) > kMostDays) {
    throw Mistake(Code::Limit, span, "This is more than {} days from the first turn.", kMostDays);
  }
  return (static_cast<int32_t>(days) * kMinutesPerDay) + minutes;
}

}  // namespace muster
