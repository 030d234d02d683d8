// Times and dates as they are written, such as "8:30 AM, 1 July 1863".
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "compiler/syntax/tree.h"
#include "runtime/ir/program.h"

namespace muster {

inline constexpr int32_t kMinutesPerDay = 24 * 60;

struct Moment {
  /// Midnight is the end of its day, and so is a whole day's minutes.
  int32_t minutes = 0;
  /// A date with no time stands for the start of its day, and a month for that of its first.
  bool has_time = true;
  bool is_whole_month = false;
  std::optional<std::chrono::month_day> date;
  std::optional<std::chrono::year> year;
  /// From "day 2".
  std::optional<int32_t> day;
  Span span;

  /// Gives nothing if the text is not like a time. Throws `Mistake` if it is like one but wrong.
  static std::optional<Moment> read(const syntax::Name& text);
  /// Only for a text that shows itself to be a time. "1300" and "2 May" could be other things.
  static std::optional<Moment> read_if_plain(const syntax::Name& text);

  /// Minutes since the start of the first day. A moment with no date is on the first day.
  int32_t since_first_day(const ir::Calendar& calendar) const;
  /// For a date with no time, that of its day or its month.
  int32_t last_minute(const ir::Calendar& calendar) const;
};

/// The time so many months after another. A day that the month lacks becomes its last.
int32_t months_after(const ir::Calendar::Date& first_day, int32_t time, int32_t months);

}  // namespace muster
