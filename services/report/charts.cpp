#include "services/report/charts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/ir/describe.h"

namespace muster {
namespace {

constexpr double kLeft = 42;
constexpr double kRight = 400;
constexpr double kTop = 10;
constexpr double kBottom = 190;
/// More points than this would only make the page larger.
constexpr size_t kMostPoints = 400;

/// Okabe and Ito's colours, which those who are colour-blind can tell apart. Dashes do that in
/// print.
constexpr std::array<std::string_view, kMostSeries> kColours{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777"};
constexpr std::array<std::string_view, 4> kDashes{"none", "7 3", "2 3", "9 3 2 3"};

Markup stroke(size_t number) {
  return Markup::tags(R"(fill="none" stroke-width="2" stroke="{}" stroke-dasharray="{}")",
                      kColours.at(number), kDashes.at(number % kDashes.size()));
}

/// 1, 2 or 5 times a power of ten, which cuts the span into a few parts.
double round_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 4)));
  for (const double times : {1, 2, 5}) {
    if (span / (power * times) <= 5) return power * times;
  }
  return power * 10;
}

struct Plot {
  int32_t turns;
  double low = 0;
  double high = 1;

  double x(double turn) const {
    return kLeft + ((kRight - kLeft) * (turn - 1) / std::max(turns - 1, 1));
  }
  double y(double value) const {
    return kBottom - ((kBottom - kTop) * (value - low) / (high - low));
  }

  std::vector<std::string> points(const std::vector<double>& values) const {
    std::vector<std::string> all;
    const size_t step = (values.size() / kMostPoints) + 1;
    for (size_t at = 0; at < values.size(); ++at) {
      if (std::isnan(values[at]) || (at % step != 0 && at + 1 != values.size())) continue;
      all.push_back(fmt::format("{:.1f},{:.1f}", x(static_cast<double>(at) + 1), y(values[at])));
    }
    return all;
  }
};

Markup axes(const ir::Program& program, const Plot& plot, double step, bool of_chances) {
  Markup svg;
  for (int line = 0; plot.low + (line * step) < plot.high + (step / 2); ++line) {
    const double value = plot.low + (line * step);
    svg += Markup::tags(
        R"(<path d="M{} {:.1f}H{}" stroke="#dde1e6"/><text x="{}" y="{:.1f}" text-anchor="end">{:g}{}</text>)",
        kLeft, plot.y(value), kRight, kLeft - 5, plot.y(value) + 4,
        of_chances ? value * 100 : value, of_chances ? "%" : "");
  }
  const bool has_clock = !program.calendar.turn_starts.empty();
  const int32_t gaps = std::max(std::min(program.turns - 1, has_clock ? 4 : 6), 1);
  const int32_t every = (program.turns - 2 + gaps) / gaps;
  for (int32_t turn = 1; turn <= program.turns; turn += std::max(every, 1)) {
    const std::string label = turn_label(program, turn);
    const size_t comma = std::min(label.find(", "), label.size());
    svg += Markup::tags(
        R"(<path d="M{0:.1f} {1}v4" stroke="#545c66"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)"
        R"(<text x="{0:.1f}" y="{4}" text-anchor="middle">{5}</text>)",
        plot.x(turn), kBottom, kBottom + 17, label.substr(0, comma), kBottom + 31,
        label.substr(std::min(comma + 2, label.size())));
  }
  return svg;
}

}  // namespace

std::string turn_label(const ir::Program& program, int32_t turn) {
  if (turn == ir::kNone) return "never";
  const std::vector<int32_t>& starts = program.calendar.turn_starts;
  return starts.empty() ? fmt::format("turn {}", turn)
                        : ir::describe_time(program.calendar, starts[turn - 1]);
}

Markup line_chart(const ir::Program& program, const std::string& caption,
                  const std::vector<Series>& series, bool of_chances) {
  Plot plot{program.turns};
  for (const Series& each : series) {
    for (const auto* values : {&each.values, &each.lows, &each.highs}) {
      for (const double value : *values) {
        plot.low = std::fmin(plot.low, value);
        plot.high = of_chances ? 1 : std::fmax(plot.high, value);
      }
    }
  }
  const double step = of_chances ? 0.25 : round_step(plot.high - plot.low);
  plot.low = std::floor(plot.low / step) * step;
  plot.high = std::ceil(plot.high / step) * step;

  Markup svg = axes(program, plot, step, of_chances);
  Markup key;
  for (size_t at = 0; at < series.size(); ++at) {
    const Series& each = series[at];
    std::vector<std::string> band = plot.points(each.lows);
    std::ranges::reverse_copy(plot.points(each.highs), std::back_inserter(band));
    if (!band.empty()) {
      svg += Markup::tags(R"(<polygon points="{}" fill="{}" opacity=".2"/>)",
                          fmt::to_string(fmt::join(band, " ")), kColours.at(at));
    }
    svg += Markup::tags(R"(<polyline points="{}" {}/>)",
                        fmt::to_string(fmt::join(plot.points(each.values), " ")), stroke(at));
    key += Markup::tags(
        R"(<li><svg viewBox="0 0 30 10" aria-hidden="true"><path d="M0 5H30" {}/></svg>{}</li>)",
        stroke(at), each.label);
  }
  return Markup::tags(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 430 226" role="img" aria-label="{0}">{1}</svg>)"
      "<ul class=\"key\">{2}</ul></figure>\n",
      caption, svg, key);
}

Markup heat_strip(const std::vector<double>& chances, const std::string& label) {
  constexpr double kShades = 25;
  Markup svg;
  for (size_t start = 0, end = 0; start < chances.size(); start = end) {
    const auto shade = [&](size_t at) { return std::round(chances[at] * kShades) / kShades; };
    while (end < chances.size() && shade(end) == shade(start)) ++end;
    if (shade(start) > 0) {
      svg += Markup::tags(R"(<path d="M{} 0H{}V1H{}z" opacity="{:g}"/>)", start, end, start,
                          shade(start));
    }
  }
  return Markup::tags(
      R"(<svg viewBox="0 0 {} 1" preserveAspectRatio="none" shape-rendering="crispEdges" fill="#0b4f82" role="img" aria-label="{}">{}</svg>)",
      chances.size(), label, svg);
}

Markup heat_axis(const ir::Program& program) {
  return Markup::tags(R"(<span class="axis"><span>{}</span><span>{}</span><span>{}</span></span>)",
                      turn_label(program, 1), turn_label(program, (program.turns + 1) / 2),
                      turn_label(program, program.turns));
}

}  // namespace muster
