#include "runtime/ir/describe.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <string_view>

namespace muster::ir {
namespace {

constexpr int32_t kMinutesPerDay = 24 * 60;

std::string describe_number(const Format& format, int32_t value) {
  if (format.unit.empty()) return fmt::format("{:0{}}", value, std::max(format.digits, 1));
  // Abbreviations such as cm follow the number directly.
  const std::string_view gap = format.unit.size() > 2 ? " " : "";
  return fmt::format("{:.10g}{}{}", static_cast<double>(value) / format.scale, gap, format.unit);
}

std::string describe_duration(int32_t minutes) {
  const bool in_hours = minutes % 60 == 0 && minutes != 0;
  const int32_t count = in_hours ? minutes / 60 : minutes;
  return fmt::format("{} {}{}", count, in_hours ? "hour" : "minute", count == 1 ? "" : "s");
}

std::string describe_throw(const Dice& dice, int32_t throw_number) {
  if (!dice.words().empty()) return dice.words()[dice.totals()[throw_number]];
  std::string text = std::to_string(dice.totals()[throw_number]);
  if (dice.count() == 1) return text;
  for (int32_t die = 0; die < dice.count(); ++die) {
    text += fmt::format("{}{}", die == 0 ? " (" : "+", dice.face(throw_number, die));
  }
  return text + ")";
}

/// The value of a fault can lie outside its own list.
std::string label_or_number(const std::vector<std::string>& labels, int32_t value) {
  return value >= 0 && value < std::ssize(labels) ? labels[value] : std::to_string(value);
}

}  // namespace

std::string describe(const Program& program, const Format& format, int32_t value) {
  using Style = Format::Style;
  if (value == kNone) return format.style == Style::Turn ? "never" : "none";
  if (value >= kFirstWord && value - kFirstWord < std::ssize(format.labels)) {
    return format.labels[value - kFirstWord];
  }
  switch (format.style) {
    case Style::Number: return describe_number(format, value);
    case Style::YesNo: return value == 0 ? "no" : "yes";
    case Style::Label: return label_or_number(format.labels, value);
    case Style::Entity: return label_or_number(program.kinds[format.subject].entities, value);
    case Style::Turn: return describe_turn(program, value);
    case Style::Time: return describe_time(program.calendar, value);
    case Style::Duration: return describe_duration(value);
    case Style::Throw: return describe_throw(program.dice[format.subject], value);
  }
  throw InternalError("unknown format");
}

std::string describe(const Program& program, const Message& message,
                     std::span<const int32_t> values) {
  std::string text;
  size_t next = 0;
  for (const Message::Part& part : message.parts) {
    text += part.text;
    if (part.format != kNoId) {
      text += describe(program, program.formats[part.format], values[next++]);
    }
  }
  return text;
}

std::string describe_time(const Calendar& calendar, int32_t minutes) {
  static constexpr std::array<std::string_view, 12> kMonths{
      "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const int32_t of_day = ((minutes % kMinutesPerDay) + kMinutesPerDay) % kMinutesPerDay;
  const int32_t day = (minutes - of_day) / kMinutesPerDay;
  const int32_t hour = of_day / 60;
  const std::string clock =
      fmt::format("{}:{:02} {}", ((hour + 11) % 12) + 1, of_day % 60, hour < 12 ? "AM" : "PM");
  const bool is_date = calendar.is_by_days && of_day == 0;
  if (!calendar.first_day) return fmt::format("{}day {}", is_date ? "" : clock + ", ", day + 1);
  const Calendar::Date& first = *calendar.first_day;
  const std::chrono::year_month_day date{
      std::chrono::sys_days{std::chrono::year(first.year) / first.month / first.day} +
      std::chrono::days{day}};
  const std::string in_year = fmt::format("{} {}", static_cast<unsigned>(date.day()),
                                          kMonths.at(static_cast<unsigned>(date.month()) - 1));
  return is_date ? fmt::format("{} {}", in_year, static_cast<int>(date.year()))
                 : clock + ", " + in_year;
}

std::string describe_turn(const Program& program, int32_t turn) {
  if (turn == 0) return "set-up";
  const auto& starts = program.calendar.turn_starts;
  if (turn > std::ssize(starts)) return fmt::format("turn {}", turn);
  return fmt::format("turn {} ({})", turn, describe_time(program.calendar, starts[turn - 1]));
}

int32_t side_of(const Program& program, const Format& format, int32_t value) {
  if (format.style != Format::Style::Entity || value == kNone) return kNone;
  return format.subject == kSideKind ? value : program.kinds[format.subject].sides[value];
}

}  // namespace muster::ir
