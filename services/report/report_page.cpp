#include "services/report/report_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/rows/columns.h"
#include "services/formats/html.h"
#include "services/formats/layout.h"
#include "services/results/difference.h"
#include "services/results/write.h"

namespace muster {
namespace {

using Timing = ir::Measure::Timing;
using Group = std::vector<const Distribution*>;

Markup heading(const std::string& title, const std::string& note) {
  return Markup::tags("<h2>{}</h2>\n<p class=\"note\">{}</p>\n", title, note);
}

std::string as_title(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (name.front() >= 'a' && name.front() <= 'z')
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return name;
}

Markup list(const std::vector<std::string>& items) {
  Markup markup;
  for (const std::string& item : items) markup += Markup::tags("<li>{}</li>\n", item);
  return Markup::tags("<ul>\n{}</ul>\n", markup);
}

Markup side_by_side(const Markup& figures) {
  return Markup::tags("<div class=\"pair\">{}</div>\n", figures);
}

class Report {
 public:
  Report(const Findings& findings, const WithoutMods* without_mods)
      : findings_(findings),
        before_(without_mods),
        results_(findings.answer.results),
        program_(*results_.program) {}

  std::string write() const {
    Markup body = Markup::tags("<h1>{}</h1>\n<p>{}</p>\n", program_.title, method());
    for (const std::string& line : reservations(results_))
      body += Markup::tags("<p>{}</p>\n", line);
    if (before_ != nullptr) body += comparison(before_->diff.comparison);
    std::vector<std::vector<Markup>> endings{{"Result", "Odds"}};
    Group at_end;
    for (int32_t number = 0; std::cmp_less(number, program_.result_count()); ++number) {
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
        at_end.push_back(group[at]);
      }
    }
    for (const Distribution* each : at_end) {
      endings.push_back({results_.title_of(*each), summary_of(results_, *each) + mark(*each)});
    }
    if (!at_end.empty()) {
      body += heading(results_.is_asked ? "Answers" : "At the end of the game", basis(at_end)) +
              html_table({}, endings);
    }
    return (body + tables() + assumptions()).as_page(program_.title);
  }

 private:
  static std::string basis(const Group& group) {
    const auto exact = std::ranges::count(group, true, &Distribution::is_exact);
    if (exact == std::ssize(group)) return "Exact.";
    return exact == 0 ? "Sampled." : "Exact, but for those that are marked as sampled.";
  }

  std::string mark(const Distribution& each) const {
    return results_.is_mixed() && !each.is_exact ? " (sampled)" : "";
  }

  /// A question is shown as it was put.
  std::string title_of(const Group& group) const {
    const std::string name = results_.heading_of(*group.front()->measure);
    return results_.is_asked ? name : as_title(name);
  }

  std::string method() const {
    const std::string length =
        program_.calendar.turn_starts.empty()
            ? fmt::format("{} turn{}.", program_.turns, program_.turns == 1 ? "" : "s")
            : fmt::format("{} turns, from {} to {}.", program_.turns, turn_label(program_, 1),
                          turn_label(program_, program_.turns));
    if (results_.is_exact)
      return length + " The odds are exact, except where they say that they are sampled.";
    return fmt::format(
        "{} The odds are {}sampled, from {} games of seed {}. 19 times in 20, a sampled chance is "
        "within {:.2g} points of the truth.",
        length, results_.is_mixed() ? "exact, except where they say that they are " : "",
        with_commas(results_.games), results_.first.seed, results_.margin(0.5) * 100);
  }

  std::string name_of(const Distribution& each) const {
    return results_.subject_of(each).value_or("The game") + mark(each);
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
    std::vector<Series> series;
    std::vector<bool> is_exact;
    std::vector<size_t> others;
    for (const Distribution* each : group) {
      Series own{name_of(*each), by_turn(*each)};
      const double tolerance = std::max(3 * results_.margin(*each, 0.5), 1e-9);
      const auto twin = std::ranges::find_if(series, [&](const Series& other) {
        return is_exact[&other - series.data()] == each->is_exact &&
               std::ranges::equal(own.values, other.values,
                                  [&](double a, double b) { return std::abs(a - b) < tolerance; });
      });
      if (twin != series.end()) {
        ++others[twin - series.begin()];
        continue;
      }
      others.push_back(0);
      is_exact.push_back(each->is_exact);
      series.push_back(std::move(own));
    }
    for (size_t at = 0; at < series.size(); ++at) {
      if (others[at] > 0) series[at].label += fmt::format(" (and {} more)", others[at]);
    }
    return series;
  }

  Markup charts(const std::string& caption, const std::vector<Series>& series,
                bool of_chances) const {
    Markup markup;
    for (size_t first = 0; first < series.size(); first += kMostSeries) {
      const auto part =
          std::span(series).subspan(first, std::min(kMostSeries, series.size() - first));
      markup += line_chart(program_, caption + (first > 0 ? ", continued" : ""),
                           {part.begin(), part.end()}, of_chances);
    }
    return markup;
  }

  Markup curves(const Group& group) const {
    const std::string title = title_of(group);
    Markup markup;
    for (const auto& [side, own] : by_side(group))
      markup += charts(side.empty() ? title : side, distinct_curves(own), true);
    return heading(title, "The chance that it has happened by each turn. " + basis(group)) +
           side_by_side(markup);
  }

  Markup strength(int32_t measure) const {
    const auto found = findings_.strength.find(measure);
    if (found == findings_.strength.end()) return "";
    const std::string name = results_.heading_of(program_.measures[measure]);
    Markup markup =
        charts(before_ != nullptr ? "With the mods" : "Each side", found->second, false);
    if (before_ != nullptr) {
      const Results& without = before_->findings->answer.results;
      for (const auto& [number, series] : before_->findings->strength) {
        const ir::Program& earlier = *without.program;
        if (without.heading_of(earlier.measures[number]) != name || series.size() > kMostSeries)
          continue;
        markup += line_chart(earlier, "Without the mods", series, false);
      }
    }
    return heading("Strength over time: " + name,
                   fmt::format("How many of each side's {} roster it has happened to. The line is "
                               "the mean, and the band holds "
                               "8 games in 10. Sampled, from {} games.",
                               program_.kinds[program_.measures[measure].kind].name,
                               with_commas(findings_.strength_games))) +
           side_by_side(markup);
  }

  Markup heat_map(const Group& group) const {
    if (group.size() < 2) return "";
    Markup markup;
    for (const auto& [side, own] : by_side(group)) {
      markup += Markup::tags(
          "<h3>{}</h3>\n<div class=\"heat\"><span></span>{}<small>median</small></div>\n", side,
          heat_axis(program_));
      for (const Distribution* each : own) {
        markup +=
            Markup::tags("<div class=\"heat\"><span>{}</span>{}<span>{}</span></div>\n",
                         name_of(*each), heat_strip(by_turn(*each), summary_of(results_, *each)),
                         turn_label(program_, each->quantile(0.5)));
      }
    }
    return heading(
               title_of(group) + ", one by one",
               "The darker the strip, the likelier that it has happened by then. " + basis(group)) +
           markup;
  }

  Markup words_over_time(const Group& group) const {
    const ir::Format& format = results_.format_of(*group.front());
    const std::string title = title_of(group);
    Markup markup;
    for (size_t first = 0; first < group.size(); first += program_.turns) {
      const std::span<const Distribution> turns(group[first], program_.turns);
      std::vector<Series> series;
      for (const int32_t value : values_in(turns)) {
        series.push_back({ir::describe(program_, format, value)});
        for (const Distribution& turn : turns)
          series.back().values.push_back(turn.chance_of(value));
      }
      markup += charts(results_.subject_of(turns.front()).value_or(title) + mark(turns.front()),
                       series, true);
    }
    return heading(title + " over time",
                   "The chance of each at the end of the turn. " + basis(group)) +
           side_by_side(markup);
  }

  Markup over_time(const Group& group) const {
    const ir::Format& format = results_.format_of(*group.front());
    if (is_of_words(format)) return words_over_time(group);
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
    const std::string title = title_of(group);
    return heading(title + " over time",
                   (of_chances ? "The chance that it is so. "
                               : "The line is the mean, and the band holds 8 games in 10. ") +
                       basis(group)) +
           side_by_side(charts(title, series, of_chances));
  }

  Markup tables() const {
    Markup markup;
    for (const Outline::Table& each : findings_.rules->outline().tables) {
      std::vector<std::vector<Markup>> rows;
      for (const auto& row : each.rows) {
        std::vector<Markup>& cells = rows.emplace_back();
        for (const Outline::Table::Cell& cell : row) {
          const bool has_chance = cell.chance.value_or(0) > 0;
          cells.push_back(has_chance ? Markup::tags("{} <small>{}</small>", cell.written.text,
                                                    percent(cell.chance.value_or(0)))
                                     : cell.written.text);
        }
      }
      markup += html_table(Markup::tags("{} <small>{}</small>", each.name, each.use), rows);
    }
    return markup.empty()
               ? ""
               : heading("Tables",
                         "Each roll has its exact chance beside it, before any modifier.") +
                     markup;
  }

  Markup assumptions() const {
    std::vector<std::string> items;
    std::ranges::transform(results_.premises, std::back_inserter(items), &Premise::text);
    std::vector<std::string> settings;
    for (const auto& [name, value] : Origin(*findings_.rules).settings)
      settings.push_back(fmt::format("{} = {}", name, value));
    for (const Adjustment& each : findings_.rules->compilation().adjustments)
      settings.push_back(fmt::format("{} = {}", each.part.label, each.value.text));
    if (!settings.empty()) items.push_back(fmt::format("Settings: {}.", fmt::join(settings, ", ")));
    return items.empty() ? "" : heading("Assumptions", "The odds rest on these.") + list(items);
  }

  Markup comparison(const Comparison& compared) const {
    std::vector<std::string> changes;
    for (const Change& change : findings_.rules->compilation().changes)
      changes.push_back(change.mod + " " + change.description + ".");
    std::vector<std::vector<Markup>> rows{
        {"Result", "Without the mods", "With the mods", "Games that differ"}};
    for (const Difference& each : compared.differences()) {
      rows.push_back({compared.title_of(each), compared.before_of(each), compared.after_of(each),
                      Comparison::shift_of(each)});
    }
    const std::string sampling = compared.note_on_sampling();
    const char* nothing = sampling.empty() ? "No result changes." : "No change can be seen.";
    return heading("What the mods change",
                   "The largest changes come first. " + (sampling.empty() ? "Exact." : sampling)) +
           list(changes) +
           (rows.size() > 1 ? html_table({}, rows) : Markup::tags("<p>{}</p>\n", nothing)) +
           Markup::tags("<p class=\"note\">{}</p>\n", compared.totals());
  }

  const Findings& findings_;
  const WithoutMods* before_;
  const Results& results_;
  const ir::Program& program_;
};

}  // namespace

std::string write_report(const Findings& findings, const WithoutMods* without_mods) {
  return Report(findings, without_mods).write();
}

}  // namespace muster
