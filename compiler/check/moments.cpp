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

/// Runs of digits and runs of letters. Anything else only separates them, apart from a colon,
/// and a point between digits.
std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts;
  int last_sort = 0;
  const std::string lower = lower_case(text);
  for (size_t at = 0; at < lower.size(); ++at) {
    const char byte = lower[at];
    int sort = byte == ':' || (byte == '.' && last_sort == 1 && is_digit(lower[at + 1])) ? 3 : 0;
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
  for (unsigned month = 0; month < kMonths.size() && part.size() >= 3; ++month) {
    if (kMonths.at(month).starts_with(part)) return month + 1;
  }
  return std::nullopt;
}

chrono::year_month_day as_date(const ir::Calendar::Date& date) {
  return chrono::year(date.year) / date.month / date.day;
}

class MomentReader {
 public:
  explicit MomentReader(const syntax::Name& text)
      : parts_(split(text.text)),
        moment_{.span = text.span},
        is_signed_(!text || text.text.front() == '-' || text.text.front() == '+') {}

  std::optional<Moment> read(bool only_if_plain) {
    if (take_date()) {
      is_plain_ = false;
      take({"at", "t"});
      moment_.has_time = !is_finished();
      if (moment_.has_time && !take_time()) return std::nullopt;
    } else {
      if (!take_time()) return std::nullopt;
      if (take({"on"})) is_plain_ = false;
      if (!is_finished() && !take_date()) return std::nullopt;
    }
    if (!is_finished() || (only_if_plain && !is_plain_)) return std::nullopt;
    if (!problem_.empty()) throw Mistake(Code::BadTime, moment_.span, "{}", problem_);
    return moment_;
  }

 private:
  bool is_finished() const { return next_ == parts_.size(); }
  std::string peek(size_t ahead = 0) const {
    return next_ + ahead < parts_.size() ? parts_[next_ + ahead] : "";
  }
  bool has_digits(size_t ahead, size_t least, size_t most) const {
    return is_digits(peek(ahead)) && peek(ahead).size() >= least && peek(ahead).size() <= most;
  }
  int32_t take_number() { return as_number(parts_[next_++]).value_or(0); }
  bool take(std::initializer_list<std::string_view> words) {
    const bool is_next = is_among(peek(), words);
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  /// The hours that "AM" or "p.m." adds, if one comes next.
  std::optional<int32_t> take_half() {
    const bool is_dotted = is_among(peek(), {"a", "p"}) && peek(1) == "m";
    if (!is_dotted && !is_among(peek(), {"am", "pm"})) return std::nullopt;
    const int32_t hours = peek().front() == 'p' ? 12 : 0;
    next_ += is_dotted ? 2 : 1;
    is_plain_ &= !is_dotted;
    return hours;
  }

  bool take_time() {
    if (is_among(peek(), {"noon", "midnight"})) {
      moment_.minutes = parts_[next_++] == "noon" ? kMinutesPerDay / 2 : kMinutesPerDay;
      return true;
    }
    if (!has_digits(0, 1, 4)) return false;
    const bool is_military = has_digits(0, 3, 4) && peek(1) != ":" && !is_signed_;
    int32_t hour = take_number();
    int32_t minute = 0;
    // Two digits for the minutes tell a time from odds such as 3:1.
    const std::string sign =
        is_among(peek(), {":", "h", "."}) && has_digits(1, 2, 2) && !is_military ? parts_[next_++]
                                                                                 : "";
    if (!sign.empty()) minute = take_number();
    if (is_military) minute = std::exchange(hour, hour / 100) % 100;
    if (sign == ":" && has_digits(1, 2, 2) && take({":"})) {
      is_plain_ = false;
      if (take_number() != 0)
        problem_ = "A time is kept to the minute, so its seconds have to be 00.";
    }
    const std::optional<int32_t> half = take_half();
    const bool is_twelve =
        !half && hour == 12 && minute == 0 && is_among(peek(), {"noon", "midnight"});
    const bool has_unit =
        !half && (is_military || !sign.empty() ? take({"h", "hr", "hrs", "hours"}) : take({"h"}));
    is_plain_ &= !is_military && !has_unit && !is_twelve && (sign.empty() || sign == ":");
    if (is_twelve) return take_time();

    moment_.minutes = ((half ? (hour % 12) + *half : hour) * 60) + minute;
    if (minute > 59 || moment_.minutes > kMinutesPerDay || (half && (hour == 0 || hour > 12))) {
      problem_ = "No clock shows this time.";
    }
    // A spreadsheet keeps a time as a fraction of a day, so 0.54 is not six minutes to one.
    return half || is_military || has_unit || sign == ":" || sign == "h";
  }

  bool take_date() {
    if (peek() == "day" && has_digits(1, 1, 6)) {
      ++next_;
      moment_.day = take_number();
      return true;
    }
    if (has_digits(0, 4, 4) && has_digits(1, 2, 2) && has_digits(2, 2, 2)) {
      is_plain_ = false;
      const int32_t year = take_number();
      const int32_t month = take_number();
      return set_date(take_number(), month, year);
    }
    const size_t start = next_;
    std::optional<unsigned> month = take_month();
    if (month && has_digits(0, 4, 4)) {
      is_plain_ = false;
      moment_.is_whole_month = true;
      return set_date(1, static_cast<int32_t>(*month), take_number());
    }
    const int32_t day = has_digits(0, 1, 2) ? take_number() : -1;
    const bool is_ordinal = take({"st", "nd", "rd", "th"});
    if (!month && is_ordinal) take({"of"});
    if (!month) month = take_month();
    if (day < 0 || !month) {
      next_ = start;
      return false;
    }
    is_plain_ &= !is_ordinal;
    const bool has_year =
        has_digits(0, 1, 6) && !is_among(peek(1), {":", ".", "h", "hr", "hrs", "hours", "am", "pm",
                                                   "a", "p", "noon", "midnight"});
    return set_date(day, static_cast<int32_t>(*month),
                    has_year ? std::optional(take_number()) : std::nullopt);
  }

  std::optional<unsigned> take_month() {
    const std::optional<unsigned> month = as_month(peek());
    next_ += month ? 1 : 0;
    return month;
  }

  bool set_date(int32_t day, int32_t month, std::optional<int32_t> year) {
    constexpr int32_t kLeapYear = 2000;
    moment_.date = chrono::month(month) / day;
    if (year) moment_.year = chrono::year{std::min(*year, 9999)};
    if (year > 9999 || !(chrono::year{year.value_or(kLeapYear)} / *moment_.date).ok())
      problem_ = "No calendar has this date.";
    return true;
  }

  std::vector<std::string> parts_;
  size_t next_ = 0;
  Moment moment_;
  bool is_signed_;
  bool is_plain_ = true;
  /// It is a mistake only if all of the text turns out to be like a time.
  std::string_view problem_;
};

}  // namespace

std::optional<Moment> Moment::read(const syntax::Name& text) {
  return MomentReader(text).read(false);
}

std::optional<Moment> Moment::read_if_plain(const syntax::Name& text) {
  return MomentReader(text).read(true);
}

int32_t Moment::last_minute(const ir::Calendar& calendar) const {
  const int32_t start = since_first_day(calendar);
  return (is_whole_month && calendar.first_day ? months_after(*calendar.first_day, start, 1)
                                               : start + kMinutesPerDay) -
         1;
}

int32_t months_after(const ir::Calendar::Date& first_day, int32_t time, int32_t months) {
  const chrono::sys_days first{as_date(first_day)};
  const chrono::year_month_day then =
      chrono::year_month_day{first + chrono::days{time / kMinutesPerDay}} + chrono::months{months};
  const chrono::sys_days day = then.ok()
                                   ? chrono::sys_days{then}
                                   : chrono::sys_days{then.year() / then.month() / chrono::last};
  return ir::saturate((int64_t{(day - first).count()} * kMinutesPerDay) + (time % kMinutesPerDay));
}

int32_t Moment::since_first_day(const ir::Calendar& calendar) const {
  int64_t days = day.value_or(1) - 1;
  if (date) {
    if (!calendar.first_day) {
      throw Mistake(Code::BadTime, span,
                    "This has a date, but 'play from' gives none to count from.");
    }
    const chrono::year_month_day first = as_date(*calendar.first_day);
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
