#include "services/results/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

/// A shift this small is rounding.
constexpr double kLeastShift = 1e-12;

}  // namespace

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
  std::map<std::string, std::deque<const Distribution*>> earlier;
  for (const Distribution& each : before.distributions)
    earlier[key_of(before, each)].push_back(&each);

  const bool by_clock = has_clock(before) && has_clock(after);
  for (const Distribution& each : after.distributions) {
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
    sampled_pairs_ += difference.is_sampled() ? 1 : 0;
    if (difference.shift > kLeastShift) {
      differences_.push_back(difference);
    } else if (difference.is_sampled()) {
      indistinct_.push_back(&each);
    } else {
      ++unchanged_;
    }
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

std::string Comparison::shift_of(const Difference& difference) {
  if (!difference.is_estimate()) return percent(difference.shift);
  return fmt::format("about {}, sampled", percent_of_answer(difference.shift));
}

std::string Comparison::before_of(const Difference& difference) const {
  if (difference.before == nullptr) return "not there";
  const bool is_marked = difference.after == nullptr && difference.is_sampled();
  return summary_of(*before_, *difference.before) + (is_marked ? " (sampled)" : "");
}

std::string Comparison::after_of(const Difference& difference) const {
  if (difference.after == nullptr) return "not there";
  const bool is_marked = difference.before == nullptr && difference.is_sampled();
  return summary_of(*after_, *difference.after) + (is_marked ? " (sampled)" : "");
}

void Comparison::set_aside(const std::function<bool(const Difference&)>& is_noise) {
  for (const Difference& each : differences_) {
    if (is_noise(each)) indistinct_.push_back(each.after);
  }
  std::erase_if(differences_, is_noise);
  std::ranges::sort(indistinct_);
}

std::string Comparison::totals() const {
  return fmt::format("{} changed, {} unchanged{}.", differences_.size(), unchanged_,
                     indistinct_.empty()
                         ? ""
                         : fmt::format(", {} sampled with no change that stands out from chance",
                                       indistinct_.size()));
}

std::string Comparison::note_on_sampling() const {
  if (sampled_pairs_ == 0) return "";
  return fmt::format(
      "What either side could not solve was sampled on both, from the same {} games of seed {}. "
      "Less than 1 comparison in {:.0f} shows any change that is only noise. More games can show "
      "smaller changes.",
      with_commas(after_->games), after_->first.seed, 1 / kFalseAlarms);
}

std::string Comparison::as_text() const {
  std::string text = results_heading(*after_);
  for (const std::string& line : reservations(*after_)) text += line + "\n";
  if (before_->may_fault && !after_->may_fault)
    text += "A fault could not be ruled out before the change.\n";
  text += "The largest changes come first, with the share of games that turn out otherwise.\n\n";
  for (const Difference& each : differences_) {
    text += fmt::format("{}: {}\n  before: {}\n  after:  {}\n", printable(title_of(each)),
                        shift_of(each), printable(before_of(each)), printable(after_of(each)));
  }
  text += (differences_.empty() ? "" : "\n") + totals() + "\n";
  if (sampled_pairs_ > 0) text += wrapped("", note_on_sampling());
  return text + premises_as_text(after_->premises, "\nThe results after the change rest on:");
}

std::string Comparison::as_json() const {
  Json document{{"format", kJsonFormat},
                {"method", "diff"},
                {"unchanged", unchanged_},
                {"may_fault", before_->may_fault || after_->may_fault}};
  if (const Results* sampled = after_->is_exact ? before_ : after_; !sampled->is_exact) {
    document["games"] = sampled->games;
    document.update(seed_as_json(sampled->first.seed));
  }
  document.update({{"rests_on", premises_as_json(after_->premises)},
                   {"changes", Json::array()},
                   {"within_noise", Json::array()}});
  for (const Difference& each : differences_) {
    document["changes"].push_back(
        {{"shift", each.shift},
         {"method", method_name(!each.is_sampled())},
         {"before", each.before == nullptr ? Json() : distribution_as_json(*before_, *each.before)},
         {"after", each.after == nullptr ? Json() : distribution_as_json(*after_, *each.after)}});
  }
  for (const Distribution* each : indistinct_) {
    Json name{{"name", each->measure->name}, {"subject", optional_text(after_->subject_of(*each))}};
    if (each->turn > 0) name["turn"] = each->turn;
    document["within_noise"].push_back(std::move(name));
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
  const bool has_samples = !before_->is_exact || !after_->is_exact;
  std::string text = fmt::format("result,shift,mean_before,none_before,mean_after,none_after{}\n",
                                 has_samples ? ",method" : "");
  for (const Difference& each : differences_) {
    text += fmt::format("{},{},{},{}", csv_text(title_of(each)), each.shift,
                        figures(*before_, each.before), figures(*after_, each.after));
    text += has_samples ? fmt::format(",{}\n", method_name(!each.is_sampled())) : "\n";
  }
  return text;
}

}  // namespace muster
