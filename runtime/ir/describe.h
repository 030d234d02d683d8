// Values, times and messages as words.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/ir/program.h"

namespace muster::ir {

std::string describe(const Program& program, const Format& format, int32_t value);

/// Fills a message with its values.
std::string describe(const Program& program, const Message& message,
                     std::span<const int32_t> values);

/// Such as "8:30 AM, 1 Jul", or "8:30 AM, day 1" if the calendar has no dates.
std::string describe_time(const Calendar& calendar, int32_t minutes);

/// Such as "turn 3", "turn 3 (9:30 AM, 1 Jul)" or "set-up".
std::string describe_turn(const Program& program, int32_t turn);

/// The side that a value is or belongs to, or `kNone`.
int32_t side_of(const Program& program, const Format& format, int32_t value);

}  // namespace muster::ir
