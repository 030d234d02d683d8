#pragma once

#include <optional>
#include <vector>

#include "runtime/strategy/cases.h"

namespace muster::strategy {

/// A row whose answer is any of those with these numbers.
struct Line {
  std::vector<Condition> conditions;
  std::vector<size_t> answers;
};

/// Few lines that give a right answer in every case, of which none may clash. The first
/// `plain_answers` are `Answer::Sort::Any` and then the ones that can share a line. It gives
/// nothing if they would be too many to work out.
std::optional<std::vector<Line>> shorten(const Cases& cases, size_t plain_answers, Pace& pace);

/// The fewer lines are the shorter, and then the fewer conditions.
bool is_shorter(const std::vector<Line>& one, const std::vector<Line>& other);

}  // namespace muster::strategy
