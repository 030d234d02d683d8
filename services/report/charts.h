// Pictures of values over the turns of a game, as SVG.
#pragma once

#include <string>
#include <vector>

#include "runtime/ir/program.h"
#include "services/formats/html.h"

namespace muster {

struct Series {
  std::string label;
  /// One for each turn, or NaN where there is none.
  std::vector<double> values;
  /// The edges of a band around it, if it has one.
  std::vector<double> lows;
  std::vector<double> highs;
};

/// The most that can be told apart, in print too.
inline constexpr size_t kMostSeries = 8;

/// A figure with its key. Chances are shown as percentages.
Markup line_chart(const ir::Program& program, const std::string& caption,
                  const std::vector<Series>& series, bool of_chances);

/// A strip that is darker where the chance is higher, and the labels that go above a stack of them.
Markup heat_strip(const std::vector<double>& chances, const std::string& label);
Markup heat_axis(const ir::Program& program);

/// Its time if there is a clock, and otherwise "turn 3".
std::string turn_label(const ir::Program& program, int32_t turn);

}  // namespace muster
