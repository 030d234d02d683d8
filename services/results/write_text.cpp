#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/formats/advice.h"
#include "services/formats/layout.h"
#include "services/results/write.h"

namespace muster {
namespace {

using Style = ir::Format::Style;
using Cells = std::vector<std::string>;
using Group = std::span<const Distribution>;

/// With more turns or values than this, a table gives percentiles and no longer a column for each.
constexpr size_t kMostColumns = 12;
constexpr int32_t kMostTurnRows = 24;
constexpr size_t kMostRungs = 40;

class TextWriter {
 public:
  explicit TextWriter(const Results& results)
      : results_(&results), program_(results.program.get()) {}

  std::string write() {
    std::string text = results_heading(*results_);
    for (const std::string& line : reservations(*results_)) text += line + "\n";
    if (program_->result_count() == 0) {
      return text + "\nThese rules measure nothing. Add a line such as: measure length = turn\n";
    }

    if (results_->is_mixed()) {
      std::vector<Distribution> exact;
      std::vector<Distribution> sampled;
      std::ranges::partition_copy(results_->distributions, std::back_inserter(exact),
                                  std::back_inserter(sampled), &Distribution::is_exact);
      text += "\nThese are exact:\n" + write_measures(exact);
      text += "\nThese are sampled:\n" + write_measures(sampled);
    } else {
      text += write_measures(results_->distributions);
    }
    if (!results_->is_exact) {
      text +=
          "\n" +
          wrapped("", fmt::format("Sampling error, 19 times in 20: a chance is within {:.2g} "
                                  "points of the truth, or within the \u00B1 {}beside it.{}",
                                  results_->margin(0.5) * 100, has_range_ ? "or the range " : "",
                                  has_doubt_
                                      ? " A ~ marks a percentile that more games could still move."
                                      : ""));
    }
    return text + premises_as_text(results_->premises, "\nThese results rest on:");
  }

 private:
  std::string write_measures(Group rest) {
    std::string text;
    while (!rest.empty()) {
      const size_t count = std::ranges::count(rest, rest.front().measure, &Distribution::measure);
      text += "\n" + write_measure(rest.first(count));
      rest = rest.subspan(count);
    }
    return text;
  }

  /// One figure, with the question before it.
  std::string write_chance(const Distribution& answer) {
    const double chance = answer.chance_of(1);
    std::string text =
        fmt::format("{}: {}", printable(results_->title_of(answer)), percent_of_answer(chance));
    if (!answer.is_exact) return text + " " + error_of(chance) + "\n";
    mpq_class fraction;
    for (const Outcome& outcome : answer.outcomes) {
      if (outcome.value == 1) fraction = outcome.fraction.value_or(0);
    }
    if (answer.outcomes.front().fraction) text += fmt::format(" ({})", fraction.get_str());
    return text + "\n";
  }

  /// A line for each value, which is how dice are usually tabled.
  std::string write_ladder(const Distribution& answer) const {
    const ir::Format& format = results_->format_of(answer);
    TextTable table;
    table.add_heading(results_->title_of(answer));
    table.add({"", "chance", "at least", "at most"});
    const double with_one = answer.chance_up_to(ir::kNumberLimit);
    double below = 0;
    for (const Outcome& outcome : answer.outcomes) {
      Cells cells{"  " + ir::describe(*program_, format, outcome.value),
                  percent(outcome.probability)};
      if (is_plain_number(format, outcome.value) && outcome.value != ir::kNone) {
        cells.insert(cells.end(), {percent(std::max(with_one - below, outcome.probability)),
                                   percent(below + outcome.probability)});
      }
      below += outcome.probability;
      table.add(cells);
    }
    return table.text() + fmt::format("  mean {}\n", mean_of(answer));
  }

  std::string write_measure(Group group) {
    const ir::Measure& measure = *group.front().measure;
    if (results_->is_asked && measure.timing == ir::Measure::Timing::AtEnd &&
        measure.kind == ir::kNoId) {
      const Distribution& answer = group.front();
      if (is_yes_or_no(*results_, answer)) return write_chance(answer);
      if (results_->format_of(answer).style == Style::Number && !answer.outcomes.front().fraction &&
          answer.outcomes.size() <= kMostRungs) {
        return write_ladder(answer);
      }
    }
    if (group.front().outcomes.front().fraction) return write_fractions(group);
    if (measure.timing == ir::Measure::Timing::EachTurn) {
      return is_of_words(results_->format_of(group.front())) ? write_words_by_turn(group)
                                                             : write_turn_by_turn(group);
    }
    if (measure.timing == ir::Measure::Timing::AtEnd) return write_final_values(group);
    if (!program_->calendar.turn_starts.empty() ||
        std::cmp_greater(program_->turns, kMostColumns)) {
      return write_percentiles(group, "never");
    }

    Cells header{"by turn"};
    for (int32_t turn = 1; turn <= program_->turns; ++turn) header.push_back(std::to_string(turn));
    header.insert(header.end(), {"never", "mean"});
    return write_rows(group, header, [&](const Distribution& distribution) {
      Cells cells;
      for (int32_t turn = 1; turn <= program_->turns; ++turn) {
        cells.push_back(percent(distribution.chance_up_to(turn)));
      }
      cells.push_back(percent(distribution.chance_of(ir::kNone)));
      cells.push_back(mean_of(distribution));
      return cells;
    });
  }

  /// Fractions can be far wider than a page, so each has a line to itself.
  std::string write_fractions(Group group) const {
    std::string text;
    for (const Distribution& distribution : group) {
      const ir::Format& format = results_->format_of(distribution);
      text += printable(results_->title_of(distribution)) + "\n";
      mpq_class so_far;
      for (const Outcome& outcome : distribution.outcomes) {
        const mpq_class chance = outcome.fraction.value_or(0);
        so_far += chance;
        const bool accumulates = format.style == Style::Turn && outcome.value != ir::kNone;
        text += fmt::format("  {}: {} ({}){}\n",
                            printable(ir::describe(*program_, format, outcome.value)),
                            chance.get_str(), percent(outcome.probability),
                            accumulates ? ", by then " + so_far.get_str() : "");
      }
      const auto mean = has_mean(format) ? distribution.exact_mean() : std::nullopt;
      if (mean) {
        text += fmt::format("  mean: {} ({})\n", mpq_class(*mean / format.scale).get_str(),
                            mean_of(distribution));
      }
    }
    return text;
  }

  std::string write_final_values(Group group) {
    const std::vector<int32_t> values = values_in(group);
    const ir::Format& format = results_->format_of(group.front());
    const bool has_order = format.style == Style::Number || format.style == Style::Time ||
                           format.style == Style::Duration;
    if (has_order && values.size() > kMostColumns) {
      return write_percentiles(group, values.back() == ir::kNone ? "none" : "");
    }

    Cells header{""};
    for (const int32_t value : values) {
      header.push_back(ir::describe(*program_, format, value));
    }
    if (format.style == Style::Number) header.emplace_back("mean");
    const auto cells_of = [&](const Distribution& distribution) {
      Cells cells;
      for (const int32_t value : values) {
        cells.push_back(percent(distribution.chance_of(value)));
      }
      if (format.style == Style::Number) cells.push_back(mean_of(distribution));
      return cells;
    };
    if (values.size() <= kMostColumns) return write_rows(group, header, cells_of);

    TextTable table;
    for (const Distribution& distribution : group) {
      table.add_heading(results_->title_of(distribution));
      for (const Outcome& outcome : distribution.outcomes) {
        table.add(
            {"  " + ir::describe(*program_, format, outcome.value), percent(outcome.probability)});
      }
    }
    return table.text();
  }

  std::string write_percentiles(Group group, const std::string& none_heading) {
    const Style style = results_->format_of(group.front()).style;
    const bool shows_mean =
        style == Style::Number || (style == Style::Turn && group.front().is_exact);
    Cells header{"", "10th percentile", "median", "90th percentile"};
    if (shows_mean) header.emplace_back(style == Style::Turn ? "mean turn" : "mean");
    if (!none_heading.empty()) header.push_back(none_heading);
    return write_rows(group, header, [&](const Distribution& distribution) {
      Cells cells{percentile(distribution, 0.1), percentile(distribution, 0.5),
                  percentile(distribution, 0.9)};
      if (shows_mean) cells.push_back(mean_of(distribution));
      const double chance = distribution.chance_of(ir::kNone);
      const bool is_seen_both_ways = chance > 0 && chance < 1 && !distribution.is_exact;
      if (!none_heading.empty()) {
        cells.push_back(percent(chance) + (is_seen_both_ways ? " " + error_of(chance) : ""));
      }
      return cells;
    });
  }

  /// The interval lies towards a half, so one figure will do only where that is too slight to show.
  std::string error_of(double share) {
    const auto [low, high] = results_->interval(share);
    if (std::abs(((low + high) / 2) - share) * 100 < 0.005)
      return fmt::format("\u00B1{:.2f}", std::max((high - low) / 2 * 100, 0.01));
    has_range_ = true;
    return fmt::format("({:.2f} to {:.2f})", low * 100, high * 100);
  }

  /// The turns that get a row, which always take in the last.
  std::vector<int32_t> shown_turns() const {
    const int32_t stride = (program_->turns + kMostTurnRows - 1) / kMostTurnRows;
    std::vector<int32_t> turns;
    for (int32_t turn = ((program_->turns - 1) % stride) + 1; turn <= program_->turns;
         turn += stride)
      turns.push_back(turn);
    return turns;
  }

  std::string write_words_by_turn(Group group) const {
    const ir::Format& format = results_->format_of(group.front());
    std::string text;
    for (; !group.empty(); group = group.subspan(program_->turns)) {
      const std::vector<int32_t> values = values_in(group.first(program_->turns));
      const bool has_columns = values.size() <= kMostColumns;
      TextTable table;
      table.add_heading(results_->title_of({group.front().measure, group.front().subject, 0, {}}));
      Cells header{""};
      for (const int32_t value : values) header.push_back(ir::describe(*program_, format, value));
      if (has_columns) table.add(header);
      for (const int32_t turn : shown_turns()) {
        Cells cells{"  " + ir::describe_turn(*program_, turn)};
        for (const int32_t value : values)
          cells.push_back(percent(group[turn - 1].chance_of(value)));
        table.add(has_columns ? cells : Cells{cells.front()});
        for (size_t at = 1; at < cells.size() && !has_columns; ++at) {
          if (cells[at] != percent(0)) table.add({"    " + header[at], cells[at]});
        }
      }
      text += table.text();
    }
    return text;
  }

  std::string write_turn_by_turn(Group group) {
    const int32_t turns = program_->turns;
    const Style style = results_->format_of(group.front()).style;
    TextTable table;
    for (size_t first = 0; first < group.size(); first += turns) {
      table.add_heading(results_->title_of({group[first].measure, group[first].subject, 0, {}}));
      table.add(style == Style::YesNo ? Cells{"", "yes"}
                                      : Cells{"", "10th percentile", "median", "90th percentile",
                                              style == Style::Number ? "mean" : ""});
      for (const int32_t turn : shown_turns()) {
        Distribution playing = group[first + turn - 1];
        const double over = playing.chance_of(ir::kNone);
        if (over >= 1) continue;
        playing.outcomes = playing.outcomes.without_none();
        const std::string label = "  " + ir::describe_turn(*program_, turn);
        table.add(style == Style::YesNo ? Cells{label, percent(playing.chance_of(1))}
                                        : Cells{label, percentile(playing, 0.1),
                                                percentile(playing, 0.5), percentile(playing, 0.9),
                                                style == Style::Number ? mean_of(playing) : ""});
      }
    }
    return table.text();
  }

  /// A row for each subject, under the name of its side.
  std::string write_rows(Group group, Cells header,
                         const std::function<Cells(const Distribution&)>& cells_of) const {
    const ir::Measure& measure = *group.front().measure;
    std::vector<const Distribution*> rows;
    for (const Distribution& distribution : group) rows.push_back(&distribution);
    const bool by_side = measure.kind != ir::kNoId && measure.kind != ir::kSideKind;
    if (by_side) {
      std::ranges::sort(rows, {}, [&](const Distribution* row) {
        return std::pair(program_->kinds[measure.kind].sides[row->subject], row->subject);
      });
    }

    TextTable table;
    // A question can be too long to head a column.
    if (results_->is_asked) {
      table.add_heading(measure.name);
    } else {
      header.front() =
          results_->heading_of(measure) + (header.front().empty() ? "" : " " + header.front());
    }
    table.add(header);
    std::optional<std::string> side;
    for (const Distribution* row : rows) {
      if (by_side && std::exchange(side, results_->side_of(*row)) != side) {
        table.add_heading(side.value_or(""));
      }
      Cells cells = cells_of(*row);
      cells.insert(cells.begin(), "  " + results_->subject_of(*row).value_or(""));
      table.add(cells);
    }
    return table.text();
  }

  std::string percentile(const Distribution& distribution, double share) {
    const int32_t value = distribution.quantile(share);
    const double margin = results_->margin(distribution, share);
    const bool in_doubt =
        distribution.quantile(share - margin) != distribution.quantile(share + margin);
    has_doubt_ |= in_doubt;
    const ir::Format& format = results_->format_of(distribution);
    const auto& starts = program_->calendar.turn_starts;
    const bool by_clock = format.style == Style::Turn && value != ir::kNone && !starts.empty();
    return (in_doubt ? "~" : "") + (by_clock
                                        ? ir::describe_time(program_->calendar, starts[value - 1])
                                        : ir::describe(*program_, format, value));
  }

  std::string mean_of(const Distribution& distribution) const {
    const auto mean = distribution.mean();
    if (!mean) return "-";
    const double scale = results_->format_of(distribution).scale;
    // Floating point can leave a mean of 0 just below it, which would be shown as -0.000.
    const double shown = std::abs(*mean / scale) < 0.0005 ? 0 : *mean / scale;
    const double margin = results_->margin_of_mean(distribution) / scale;
    return margin == 0 ? fmt::format("{:.3f}", shown)
                       : fmt::format("{:.3f} \u00B1{:.3f}", shown, std::max(margin, 0.001));
  }

  const Results* results_;
  const ir::Program* program_;
  bool has_doubt_ = false;
  bool has_range_ = false;
};

}  // namespace

std::string percent(double chance) {
  // Floating point can leave a certainty this far short of 1.
  constexpr double kRounding = 1e-13;
  if (chance <= 0) return "-";
  if (chance >= 1 - kRounding) return "100%";
  if (chance < 0.0005) return "<0.1%";
  return chance >= 0.9995 ? ">99.9%" : fmt::format("{:.1f}%", chance * 100);
}

std::string percent_of_answer(double chance) {
  constexpr double kSmall = 0.001;
  constexpr int kMostPlaces = 12;
  if (chance <= 0) return "0%";
  if (chance >= kSmall) return percent(chance);
  const int places = 1 - static_cast<int>(std::floor(std::log10(chance * 100)));
  return places > kMostPlaces ? fmt::format("{:.2g}%", chance * 100)
                              : fmt::format("{:.{}f}%", chance * 100, places);
}

bool is_yes_or_no(const Results& results, const Distribution& distribution) {
  return results.format_of(distribution).style == Style::YesNo &&
         distribution.chance_of(ir::kNone) == 0;
}

std::string results_heading(const Results& results) {
  std::string text = printable(results.program->title) + "\n";
  if (results.is_exact) return text + "Exact odds\n";
  if (results.is_mixed()) {
    text += "Exact odds where they can be solved, and otherwise ";
  } else if (results.is_completed) {
    text += "Too large to solve, and so sampled: ";
  }
  const uint64_t first = results.first.number;
  uint64_t last = first + results.games - 1;
  std::vector<std::string> gaps;
  for (const GameRange& gap : results.gaps) {
    last += gap.games;
    gaps.push_back(fmt::format("{} to {}", gap.first, gap.end() - 1));
  }
  text += fmt::format("{} game{} of seed {}", with_commas(results.games),
                      results.games == 1 ? "" : "s", results.first.seed);
  if (first != 1 || results.interrupted || !gaps.empty()) {
    text += fmt::format(", numbers {} to {}", first, last);
  }
  if (!gaps.empty()) text += " without " + listed(gaps, "and");
  if (results.drawn == Drawn::Outcomes) return text + ", drawn as outcomes\n";
  if (results.engine == Engine::Auto || results.is_completed) return text + "\n";
  return text + (results.engine == Engine::Jit ? ", on the JIT\n" : ", on the interpreter\n");
}

std::vector<std::string> reservations(const Results& results) {
  std::vector<std::string> lines;
  if (!results.from.empty()) lines.push_back("From " + printable(results.from));
  if (!results.withheld.empty()) {
    lines.push_back(
        fmt::format("{} of the results rest on another side's secrets, and are withheld.",
                    results.withheld.size()));
  }
  if (results.given) {
    lines.push_back(
        fmt::format("Given {}, which is so in {} of {}games",
                    printable(results.program->measures.back().name), percent(results.given->value),
                    results.is_completed && !results.has_exact_given ? "sampled " : ""));
  }
  if (!results.unsolved.empty()) {
    lines.push_back(fmt::format("{} of the results could not be solved, and are left out.",
                                results.unsolved.size()));
  }
  if (results.may_fault) {
    lines.emplace_back("They hold only if no game meets a fault, which could not be ruled out.");
  }
  return lines;
}

std::string results_as_text(const Results& results) { return TextWriter(results).write(); }

std::string premises_as_text(const std::vector<Premise>& premises, std::string_view heading) {
  if (premises.empty()) return "";
  std::string text = fmt::format("{}\n", heading);
  for (const Premise& premise : premises) {
    text += wrapped("  - ", premise.text);
    if (premise.remedy) {
      text += fmt::format("    To change that: {}\n", printable(as_option(*premise.remedy)));
    }
  }
  return text;
}

}  // namespace muster
