#include "services/results/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

/// A shift this small is rounding.
constexpr double kLeastShift = 1e-12;

std::string key_of(const Results& results, const Distribution& distribution) {
  return results.title_of(distribution) + "\n" + results.side_of(distribution).value_or("");
}

std::string label_of(const Results& results, const Distribution& distribution, int32_t value,
                     bool by_clock) {
  const ir::Program& program = *results.program;
  const ir::Format& format = results.format_of(distribution);
  if (format.style != ir::Format::Style::Turn || value == ir::kNone) {
    return ir::describe(program, format, value);
  }
  return by_clock ? ir::describe_time(program.calendar, program.calendar.turn_starts[value - 1])
                  : fmt::format("turn {}", value);
}

bool has_clock(const Results& results) { return !results.program->calendar.turn_starts.empty(); }

}  // namespace

std::string summary_of(const Results& results, const Distribution& distribution) {
  const ir::Format& format = results.format_of(distribution);
  const auto label = [&](int32_t value) {
    return label_of(results, distribution, value, has_clock(results));
  };
  if (results.is_asked && is_yes_or_no(results, distribution))
    return percent_of_answer(distribution.chance_of(1));
  if (!has_mean(format)) {
    std::vector<std::string> parts;
    parts.reserve(distribution.outcomes.size());
    for (const Outcome& outcome : distribution.outcomes) {
      parts.push_back(label(outcome.value) + " " + percent(outcome.probability));
    }
    return listed(parts, "and");
  }
  const auto mean = distribution.mean();
  if (!mean) return label(distribution.outcomes.front().value);
  std::string text =
      fmt::format("median {}; mean {}{:.3f}", label(distribution.quantile(0.5)),
                  format.style == ir::Format::Style::Turn ? "turn " : "", *mean / format.scale);
  if (const double none = distribution.chance_of(ir::kNone); none > 0) {
    text += fmt::format("; {} {}", label(ir::kNone), percent(none));
  }
  return text;
}

Comparison::Comparison(const Results& before, const Results& after)
    : before_(&before), after_(&after) {
  // What either side could not solve is no evidence of a change.
  std::set<std::string> unsolved;
  for (const Results* results : {&before, &after}) {
    for (const Distribution& left : results->unsolved) unsolved.insert(key_of(*results, left));
  }
  const auto is_comparable = [&](const Results& results, const Distribution& each) {
    return !unsolved.contains(key_of(results, {each.measure, each.subject, 0, {}}));
  };
  std::map<std::string, std::deque<const Distribution*>> earlier;
  for (const Distribution& each : before.distributions) {
    if (is_comparable(before, each)) earlier[key_of(before, each)].push_back(&each);
  }

  const bool by_clock = has_clock(before) && has_clock(after);
  for (const Distribution& each : after.distributions) {
    if (!is_comparable(after, each)) continue;
    auto& matches = earlier[key_of(after, each)];
    if (matches.empty()) {
      differences_.push_back({nullptr, &each});
      continue;
    }
    Difference difference{matches.front(), &each, 0};
    matches.pop_front();
    std::map<std::string, double> gains;
    for (const Outcome& outcome : each.outcomes) {
      gains[label_of(after, each, outcome.value, by_clock)] += outcome.probability;
    }
    for (const Outcome& outcome : difference.before->outcomes) {
      gains[label_of(before, *difference.before, outcome.value, by_clock)] -= outcome.probability;
    }
    for (const auto& [label, gain] : gains) difference.shift += std::abs(gain) / 2;
    if (difference.shift > kLeastShift) differences_.push_back(difference);
    unchanged_ += difference.shift > kLeastShift ? 0 : 1;
  }
  for (const auto& [key, gone] : earlier) {
    for (const Distribution* each : gone) differences_.push_back({each, nullptr});
  }
  std::ranges::sort(differences_, {}, [](const Difference& each) {
    return std::tuple(-std::round(each.shift / kLeastShift), each.after, each.before);
  });
}

std::string Comparison::title_of(const Difference& difference) const {
  return difference.after == nullptr ? before_->title_of(*difference.before)
                                     : after_->title_of(*difference.after);
}

std::string Comparison::as_text() const {
  std::string text = results_heading(*after_);
  for (const std::string& line : reservations(*after_)) text += line + "\n";
  text += "The largest changes come first, with the share of games that turn out otherwise.\n\n";
  for (const Difference& each : differences_) {
    text += fmt::format(
        "{}: {}\n  before: {}\n  after:  {}\n", printable(title_of(each)), percent(each.shift),
        each.before == nullptr ? "not there" : printable(summary_of(*before_, *each.before)),
        each.after == nullptr ? "not there" : printable(summary_of(*after_, *each.after)));
  }
  return text +
         fmt::format("{}{} changed, {} unchanged.\n", differences_.empty() ? "" : "\n",
                     differences_.size(), unchanged_) +
         premises_as_text(after_->premises, "\nThe results after the change rest on:");
}

std::string Comparison::as_json() const {
  Json document{{"format", kJsonFormat},
                {"method", "diff"},
                {"unchanged", unchanged_},
                {"rests_on", premises_as_json(after_->premises)},
                {"changes", Json::array()}};
  for (const Difference& each : differences_) {
    document["changes"].push_back(
        {{"shift", each.shift},
         {"before", each.before == nullptr ? Json() : distribution_as_json(*before_, *each.before)},
         {"after", each.after == nullptr ? Json() : distribution_as_json(*after_, *each.after)}});
  }
  return json_text(document);
}

std::string Comparison::as_csv() const {
  const auto figures = [](const Results& results, const Distribution* distribution) {
    if (distribution == nullptr) return std::string(",");
    const ir::Format& format = results.format_of(*distribution);
    const auto mean = has_mean(format) ? distribution->mean() : std::nullopt;
    return fmt::format("{},{}", mean ? fmt::to_string(*mean / format.scale) : "",
                       distribution->chance_of(ir::kNone));
  };
  std::string text = "result,shift,mean_before,none_before,mean_after,none_after\n";
  for (const Difference& each : differences_) {
    text += fmt::format("{},{},{},{}\n", csv_text(title_of(each)), each.shift,
                        figures(*before_, each.before), figures(*after_, each.after));
  }
  return text;
}

}  // namespace muster
