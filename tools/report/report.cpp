#include "tools/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compiler/source/text.h"
#include "runtime/rows/columns.h"
#include "services/results/difference.h"
#include "services/results/layout.h"
#include "services/results/write.h"
#include "tools/report/html.h"

namespace muster {
namespace {

using html::table;
using html::text;
using Timing = ir::Measure::Timing;
using Group = std::vector<const Distribution*>;

std::string heading(const std::string& title, const std::string& note) {
  return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n", text(title), text(note));
}

std::string as_title(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (name.front() >= 'a' && name.front() <= 'z')
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return name;
}

std::string list(const std::vector<std::string>& items) {
  std::string markup;
  for (const std::string& item : items) markup += "<li>" + text(item) + "</li>\n";
  return "<ul>\n" + markup + "</ul>\n";
}

class Report {
 public:
  Report(const Findings& findings, const std::optional<Findings>& without_mods)
      : findings_(findings),
        before_(without_mods),
        results_(findings.results),
        program_(*results_.program) {}

  std::string write() const {
    std::string body =
        fmt::format("<h1>{}</h1>\n<p>{}</p>\n", text(program_.title), text(method()));
    for (const std::string& line : reservations(results_)) body += "<p>" + text(line) + "</p>\n";
    if (before_) body += comparison(*before_);
    std::vector<std::vector<std::string>> endings{{"Result", "Odds"}};
    for (int32_t number = 0; number < static_cast<int32_t>(program_.result_count()); ++number) {
      const ir::Measure& measure = program_.measures[number];
      Group group;
      for (const Distribution& each : results_.distributions) {
        if (each.measure == &measure) group.push_back(&each);
      }
      if (group.empty()) continue;
      if (measure.timing == Timing::FirstTurnWhen)
        body += curves(group) + strength(number) + heat_map(group);
      if (measure.timing == Timing::EachTurn) body += over_time(group);
      for (size_t at = 0; at < group.size() && measure.timing == Timing::AtEnd; ++at) {
        endings.push_back(
            {text(results_.title_of(*group[at])), text(summary_of(results_, *group[at]))});
      }
    }
    if (endings.size() > 1) body += heading("At the end of the game", basis()) + table("", endings);
    return html::page(program_.title, body + tables() + assumptions());
  }

 private:
  std::string basis() const { return results_.is_exact ? "Exact." : "Sampled."; }

  std::string method() const {
    const std::string length =
        program_.calendar.turn_starts.empty()
            ? fmt::format("{} turns.", program_.turns)
            : fmt::format("{} turns, from {} to {}.", program_.turns, turn_label(program_, 1),
                          turn_label(program_, program_.turns));
    if (results_.is_exact)
      return length + " The odds are exact, except where they say that they are sampled.";
    return fmt::format(
        "{} The odds are sampled, from {} games of seed {}. 19 times in 20, a chance is within "
        "{:.2g} points of the truth.",
        length, with_commas(results_.games), results_.first.seed, results_.margin(0.5) * 100);
  }

  std::string name_of(const Distribution& each) const {
    return results_.subject_of(each).value_or("The game");
  }

  std::vector<double> by_turn(const Distribution& each) const {
    std::vector<double> chances(program_.turns);
    for (const Outcome& outcome : each.outcomes) {
      if (outcome.value != ir::kNone) chances[outcome.value - 1] = outcome.probability;
    }
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    return chances;
  }

  std::vector<std::pair<std::string, Group>> by_side(const Group& group) const {
    std::vector<std::pair<std::string, Group>> sides;
    for (const Distribution* each : group) {
      const std::string side =
          each->measure->kind == ir::kSideKind ? "" : results_.side_of(*each).value_or("");
      auto known = std::ranges::find(sides, side, &std::pair<std::string, Group>::first);
      (known == sides.end() ? sides.emplace_back(side, Group{}) : *known).second.push_back(each);
    }
    return sides;
  }

  /// Subjects whose curves would lie on top of each other share one.
  std::vector<Series> distinct_curves(const Group& group) const {
    const double tolerance = std::max(3 * results_.margin(0.5), 1e-9);
    std::vector<Series> series;
    std::vector<size_t> others;
    for (const Distribution* each : group) {
      Series own{name_of(*each), by_turn(*each)};
      const auto twin = std::ranges::find_if(series, [&](const Series& other) {
        return std::ranges::equal(own.values, other.values,
                                  [&](double a, double b) { return std::abs(a - b) < tolerance; });
      });
      if (twin != series.end()) ++others[twin - series.begin()];
      if (twin == series.end()) others.push_back(0);
      if (twin == series.end()) series.push_back(std::move(own));
    }
    for (size_t at = 0; at < series.size(); ++at) {
      if (others[at] > 0) series[at].label += fmt::format(" (and {} more)", others[at]);
    }
    return series;
  }

  std::string charts(const std::string& caption, const std::vector<Series>& series,
                     bool of_chances) const {
    std::string markup;
    for (size_t first = 0; first < series.size(); first += kMostSeries) {
      const auto part =
          std::span(series).subspan(first, std::min(kMostSeries, series.size() - first));
      markup += line_chart(program_, caption + (first > 0 ? ", continued" : ""),
                           {part.begin(), part.end()}, of_chances);
    }
    return markup;
  }

  std::string curves(const Group& group) const {
    const std::string title = as_title(group.front()->measure->name);
    std::string markup;
    for (const auto& [side, own] : by_side(group))
      markup += charts(side.empty() ? title : side, distinct_curves(own), true);
    return heading(title, "The chance that it has happened by each turn. " + basis()) +
           "<div class=\"pair\">" + markup + "</div>\n";
  }

  std::string strength(int32_t measure) const {
    const auto found = findings_.strength.find(measure);
    if (found == findings_.strength.end()) return "";
    const std::string& name = program_.measures[measure].name;
    std::string markup = charts(before_ ? "With the mods" : "Each side", found->second, false);
    if (before_) {
      for (const auto& [number, series] : before_->strength) {
        const ir::Program& earlier = *before_->results.program;
        if (earlier.measures[number].name != name || series.size() > kMostSeries) continue;
        markup += line_chart(earlier, "Without the mods", series, false);
      }
    }
    return heading("Strength over time: " + name,
                   fmt::format("How many of each side's {} roster it has happened to. The line is "
                               "the mean, and the band holds "
                               "8 games in 10. Sampled, from {} games.",
                               program_.kinds[program_.measures[measure].kind].name,
                               with_commas(findings_.strength_games))) +
           "<div class=\"pair\">" + markup + "</div>\n";
  }

  std::string heat_map(const Group& group) const {
    if (group.size() < 2) return "";
    std::string markup;
    for (const auto& [side, own] : by_side(group)) {
      markup += fmt::format(
          "<h3>{}</h3>\n<div class=\"heat\"><span></span>{}<small>median</small></div>\n",
          text(side), heat_axis(program_));
      for (const Distribution* each : own) {
        markup += fmt::format("<div class=\"heat\"><span>{}</span>{}<span>{}</span></div>\n",
                              text(name_of(*each)),
                              heat_strip(by_turn(*each), summary_of(results_, *each)),
                              turn_label(program_, each->quantile(0.5)));
      }
    }
    return heading(as_title(group.front()->measure->name) + ", one by one",
                   "The darker the strip, the likelier that it has happened by then. " + basis()) +
           markup;
  }

  std::string over_time(const Group& group) const {
    const ir::Format& format = results_.format_of(*group.front());
    const bool of_chances = format.style == ir::Format::Style::YesNo;
    if (!of_chances && !has_mean(format)) return "";
    std::vector<Series> series;
    for (const Distribution* each : group) {
      if (each->turn == 1) series.push_back({name_of(*each)});
      const double playing = each->chance_up_to(ir::kNumberLimit);
      series.back().values.push_back(each->mean().value_or(NAN) / format.scale);
      if (of_chances) continue;
      series.back().lows.push_back(
          playing == 0 ? NAN : as_cell(each->quantile(0.1 * playing), format.scale));
      series.back().highs.push_back(
          playing == 0 ? NAN : as_cell(each->quantile(0.9 * playing), format.scale));
    }
    const std::string title = as_title(group.front()->measure->name);
    return heading(title + " over time",
                   (of_chances ? "The chance that it is so. "
                               : "The line is the mean, and the band holds 8 games in 10. ") +
                       basis()) +
           "<div class=\"pair\">" + charts(title, series, of_chances) + "</div>\n";
  }

  std::string tables() const {
    std::string markup;
    for (const Outline::Table& each : findings_.rules->outline().tables) {
      std::vector<std::vector<std::string>> rows;
      for (const auto& row : each.rows) {
        std::vector<std::string>& cells = rows.emplace_back();
        for (const Outline::Table::Cell& cell : row) {
          const bool has_chance = cell.chance.value_or(0) > 0;
          cells.push_back(
              text(cell.written.text) +
              (has_chance ? " <small>" + percent(cell.chance.value_or(0)) + "</small>" : ""));
        }
      }
      markup += table(fmt::format("{} <small>{}</small>", text(each.name), text(each.use)), rows);
    }
    return markup.empty()
               ? ""
               : heading("Tables",
                         "Each roll has its exact chance beside it, before any modifier.") +
                     markup;
  }

  std::string assumptions() const {
    std::vector<std::string> items;
    std::ranges::transform(results_.premises, std::back_inserter(items), &Premise::text);
    std::vector<std::string> settings;
    for (const auto& [name, value] : Origin(*findings_.rules).settings)
      settings.push_back(fmt::format("{} = {}", name, value));
    if (!settings.empty()) items.push_back(fmt::format("Settings: {}.", fmt::join(settings, ", ")));
    return items.empty() ? "" : heading("Assumptions", "The odds rest on these.") + list(items);
  }

  std::string comparison(const Findings& before) const {
    std::vector<std::string> changes;
    for (const Change& change : findings_.rules->compilation().changes)
      changes.push_back(change.mod + " " + change.description + ".");
    const Comparison compared(before.results, results_);
    const double noise = 3 * (before.results.margin(0.5) + results_.margin(0.5));
    std::vector<std::vector<std::string>> rows{
        {"Result", "Without the mods", "With the mods", "Games that differ"}};
    for (const Difference& each : compared.differences()) {
      if (each.shift <= noise) continue;
      rows.push_back(
          {text(compared.title_of(each)),
           each.before == nullptr ? "not there" : text(summary_of(before.results, *each.before)),
           each.after == nullptr ? "not there" : text(summary_of(results_, *each.after)),
           percent(each.shift)});
    }
    return heading("What the mods change",
                   noise == 0 ? "The largest changes come first. Exact."
                              : fmt::format("The largest changes come first. Sampled, and so those "
                                            "under {} are left out.",
                                            percent(noise))) +
           list(changes) + (rows.size() > 1 ? table("", rows) : "<p>No result changes.</p>\n");
  }

  const Findings& findings_;
  const std::optional<Findings>& before_;
  const Results& results_;
  const ir::Program& program_;
};

}  // namespace

std::string write_report(const Findings& findings, const std::optional<Findings>& without_mods) {
  return Report(findings, without_mods).write();
}

}  // namespace muster
