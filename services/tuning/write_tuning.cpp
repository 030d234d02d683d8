// A tuning as text, JSON and CSV. docs/tuning.md describes them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/analysis/variations_json.h"
#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"
#include "services/tuning/tuning.h"

namespace muster {
namespace {

using Runs = std::span<const Tuning::Run>;

Runs nearest_runs(const Tuning& tuning, uint64_t usually) {
  return Runs(tuning.runs)
      .first(std::min<uint64_t>(tuning.top == 0 ? usually : tuning.top, tuning.runs.size()));
}

SweptValues present_values(const Tuning& tuning) {
  SweptValues values;
  values.reserve(tuning.variations.size());
  for (const Variation& each : tuning.variations) values.emplace_back(each.name, each.present);
  return values;
}

std::pair<double, double> reach_of(const Tuning& tuning) {
  const auto [lowest, highest] = std::ranges::minmax_element(
      tuning.runs, {}, [](const Tuning::Run& run) { return run.figure.value; });
  return {lowest->figure.value, highest->figure.value};
}

/// To so many places, or to two figures if it would otherwise be shown as nothing.
std::string to_places(double number, int places) {
  constexpr double kRounding = 1e-10;
  if (std::abs(number) < kRounding) return "0";
  if (std::abs(number) * std::pow(10, places) < 1) {
    return fmt::format("{:.{}f}", number,
                       1 - static_cast<int>(std::floor(std::log10(std::abs(number)))));
  }
  std::string text = fmt::format("{:.{}f}", number, places);
  // A figure with no more places than these, such as a target of 1.5, needs no zeros after them.
  if (std::abs(number - (std::round(number * std::pow(10, places)) / std::pow(10, places))) <
      kRounding)
    text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// A distance between two figures.
std::string amount_as_text(const Target& target, double amount) {
  if (target.is_chance) return to_places(amount * 100, 2);
  const ir::Format::Style style = target.format.style;
  if (style == ir::Format::Style::Time || style == ir::Format::Style::Duration)
    return to_places(amount, 1) + " minutes";
  const std::string& unit = target.format.unit;
  return to_places(amount, 3) + (unit.size() > 2 ? " " : "") + unit;
}

class TuningText {
 public:
  explicit TuningText(const Tuning& tuning)
      : tuning_(&tuning), shown_(nearest_runs(tuning, Tuning::kUsualTop)) {
    for (const Tuning::Run& run : shown_) figures_.push_back(run.figure);
    if (tuning.present) figures_.push_back(*tuning.present);
    sampled_ = std::ranges::count_if(tuning.runs,
                                     [](const Tuning::Run& run) { return !run.figure.is_exact(); });
    has_margins_ = !std::ranges::all_of(figures_, &Figure::is_exact);
    leaves_games_out_ = std::ranges::any_of(
        figures_, [](const Figure& figure) { return figure.share_left_out > 0; });
  }

  std::string write() {
    if (shown_.empty()) return heading() + "Stopped before any run had a figure.\n";
    std::string text = heading() + method() + "\n" + table();
    for (const std::string& note : notes()) text += "\n" + wrapped("", note);
    if (!tuning_->troubles.left_out.empty()) text += "\n" + tuning_->troubles.as_text();
    return text +
           premises_as_text(tuning_->best->compilation().premises, "\nThe nearest rests on:");
  }

 private:
  bool is_of_turns() const { return tuning_->target.format.style == ir::Format::Style::Turn; }

  std::string heading() const {
    const Request& request = tuning_->rules->request();
    std::string text = printable(tuning_->rules->program().title) + "\n";
    text +=
        wrapped("", fmt::format("Target: {} for the {} of '{}'{}",
                                figure_as_text(*tuning_, tuning_->target.figure),
                                tuning_->target.is_chance ? "chance" : "mean", request.asks.front(),
                                request.given.empty() ? "" : ", given '" + request.given + "'"));
    return text;
  }

  std::string method() const {
    const size_t all = tuning_->runs.size();
    std::string how = all == 1 ? "exact" : "all exact";
    if (sampled_ > 0) {
      how = sampled_ == all ? "sampled"
                            : fmt::format("{} exact and {} sampled", with_commas(all - sampled_),
                                          with_commas(sampled_));
      how += fmt::format(" with seed {}", tuning_->seed);
    }
    std::string text =
        shown_.size() < all
            ? fmt::format("The nearest {} of {} runs, {}\n", with_commas(shown_.size()),
                          with_commas(all), how)
            : fmt::format("{} run{}, {}\n", with_commas(all), all == 1 ? "" : "s", how);
    if (!tuning_->was_stopped) return text;
    return text +
           (tuning_->not_run > 0
                ? fmt::format("Stopped with {} more to run, so these are the nearest so far\n",
                              with_commas(tuning_->not_run))
                : "Stopped before the nearest had all of their games\n");
  }

  std::vector<std::string> row(std::string label, const SweptValues& values,
                               const Figure* figure) const {
    std::vector<std::string> cells{std::move(label)};
    for (const auto& [name, value] : values) cells.push_back(value);
    if (figure == nullptr) return cells;
    const Target& target = tuning_->target;
    cells.push_back(figure_as_text(*tuning_, figure->value));
    if (!figure->fraction.empty()) cells.back() += " (" + figure->fraction + ")";
    if (has_margins_ && figure->is_exact()) cells.insert(cells.end(), {"exact", ""});
    if (!figure->is_exact()) {
      cells.push_back(std::isinf(figure->margin)
                          ? "unknown"
                          : "\u00B1" + amount_as_text(target, figure->margin));
      cells.push_back(with_commas(figure->games));
    }
    const std::string off = amount_as_text(target, tuning_->off_by(*figure));
    const bool is_above = tuning_->off_by(*figure) > 0 && off != amount_as_text(target, 0);
    cells.push_back((is_above ? "+" : "") + off);
    if (leaves_games_out_) cells.push_back(percent(figure->share_left_out));
    return cells;
  }

  std::string table() {
    std::vector<std::string> header{""};
    for (const Variation& variation : tuning_->variations) header.push_back(variation.name);
    header.emplace_back(tuning_->target.is_chance ? "chance" : "mean");
    if (has_margins_) header.insert(header.end(), {"margin", "games"});
    header.emplace_back(tuning_->target.is_chance ? "points off" : "off by");
    if (leaves_games_out_) header.emplace_back(is_of_turns() ? "never" : "none");
    TextTable table;
    table.add(header);
    for (size_t at = 0; at < shown_.size(); ++at) {
      const Figure& figure = shown_[at].figure;
      std::string rank = std::to_string(at + 1);
      if (at > 0 && tuning_->are_as_near(shown_[at - 1].figure, figure)) {
        const bool is_tie = figure.is_exact() && shown_[at - 1].figure.is_exact();
        (is_tie ? has_tie_ : has_doubt_) = true;
        rank = is_tie ? "=" : "~";
      }
      table.add(row(rank, shown_[at].swept, &figure));
    }
    const std::optional<Figure>& present = tuning_->present;
    table.add(row("now", present_values(*tuning_), present ? &*present : nullptr));
    return table.text();
  }

  std::string reach_note() const {
    const auto [lowest, highest] = reach_of(*tuning_);
    const std::string from = figure_as_text(*tuning_, lowest);
    const std::string to = figure_as_text(*tuning_, highest);
    const bool are_alike =
        tuning_->runs.size() > 1 && highest - lowest <= 1e-11 * std::abs(highest);
    if (are_alike) return fmt::format("These values make no difference: every run gives {}.", from);
    if (!tuning_->is_out_of_reach()) return "";
    return fmt::format("The target is out of reach{}: these values give {}.",
                       tuning_->not_run > 0 ? " so far" : "",
                       from == to ? from : fmt::format("from {} to {}", from, to));
  }

  std::string sampling_note() const {
    if (!has_margins_ && sampled_ == 0) return "";
    const Tuning::Run& first = shown_.front();
    const Tuning::Run* mildest = &first;
    size_t rivals = 0;
    for (const Tuning::Run& run : Runs(tuning_->runs).subspan(1)) {
      const bool is_in_doubt = !first.figure.is_exact() || !run.figure.is_exact();
      if (!is_in_doubt || !tuning_->are_as_near(first.figure, run.figure)) continue;
      ++rivals;
      if (run.changes < mildest->changes) mildest = &run;
    }
    std::string note = "A sampled figure is within its margin of the truth 19 times in 20.";
    if (has_doubt_)
      note += " A ~ marks a run that the games cannot tell apart from the one above it.";
    if (rivals == 0) return note;
    note += fmt::format(" {} could be as near as the first, or nearer.",
                        rivals == 1 ? "One other run" : with_commas(rivals) + " other runs");
    if (mildest == &first) return note;
    return note +
           fmt::format(" Among them, the least change is {}.", swept_as_text(mildest->swept));
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes{reach_note()};
    const Tuning::Run& nearest = shown_.front();
    if (nearest.changes == 0)
      notes.emplace_back("None of these is nearer than the values that the rules have now.");
    if (has_tie_) {
      notes.emplace_back(
          "An = marks a run that is just as near as the one above it. The least change comes "
          "first.");
    }
    if (!nearest.moved.empty()) {
      notes.push_back(fmt::format("To leave no gap or overlap, the nearest also has {}.",
                                  swept_as_text(nearest.moved)));
    }
    if (leaves_games_out_) {
      notes.push_back(
          fmt::format("A mean leaves out the games {}, whose share is in the last column. Runs "
                      "that differ there "
                      "may be better compared by a chance.",
                      is_of_turns() ? "in which it never happens" : "that give no number"));
    }
    notes.push_back(sampling_note());
    if (std::ranges::any_of(figures_, &Figure::may_fault)) {
      notes.emplace_back(
          "A fault could not be ruled out, though the games that were sampled had none.");
    }
    if (!tuning_->why_no_present.empty())
      notes.push_back("The values as they are now have no figure. " + tuning_->why_no_present);
    std::erase(notes, "");
    return notes;
  }

  const Tuning* tuning_;
  Runs shown_;
  /// Those in the table.
  std::vector<Figure> figures_;
  size_t sampled_ = 0;
  bool has_margins_ = false;
  bool leaves_games_out_ = false;
  bool has_tie_ = false;
  bool has_doubt_ = false;
};

Json figure_as_json(const Tuning& tuning, const SweptValues& swept, const Figure& figure) {
  Json entry{{"swept", swept_as_json(swept)},
             {"value", figure.value},
             {"off_by", tuning.off_by(figure)},
             {"method", method_name(figure.is_exact())},
             {"margin", figure.margin}};
  if (!figure.is_exact()) entry["games"] = figure.games;
  if (!figure.fraction.empty()) entry["fraction"] = figure.fraction;
  if (!tuning.target.is_chance) entry["none"] = figure.share_left_out;
  if (figure.may_fault) entry["may_fault"] = true;
  return entry;
}

std::string tuning_as_json(const Tuning& tuning) {
  const Request& request = tuning.rules->request();
  Json document{{"format", kJsonFormat},
                {"method", "tune"},
                {"ruleset", tuning.rules->program().title},
                {"ask", request.asks.front()},
                {"figure", tuning.target.is_chance ? "chance" : "mean"},
                {"target", tuning.target.figure}};
  if (!request.given.empty()) document["given"] = {{"condition", request.given}};
  document.update(seed_as_json(tuning.seed));
  document.update({{"interrupted", tuning.was_stopped},
                   {"not_run", tuning.not_run},
                   {"out_of_reach", tuning.is_out_of_reach()},
                   {"present", nullptr},
                   {"runs", Json::array()},
                   {"left_out", left_out_as_json(tuning.troubles.left_out)}});
  if (tuning.present)
    document["present"] = figure_as_json(tuning, present_values(tuning), *tuning.present);
  for (const Tuning::Run& run : nearest_runs(tuning, UINT64_MAX)) {
    Json entry = figure_as_json(tuning, run.swept, run.figure);
    entry.update({{"as_near_as_first", tuning.are_as_near(tuning.runs.front().figure, run.figure)},
                  {"changes", run.changes},
                  {"moved", swept_as_json(run.moved)}});
    document["runs"].push_back(std::move(entry));
  }
  if (tuning.runs.empty()) return json_text(document);
  const auto [lowest, highest] = reach_of(tuning);
  document.update({{"lowest", lowest},
                   {"highest", highest},
                   {"rests_on", premises_as_json(tuning.best->compilation().premises)}});
  return json_text(document);
}

std::string tuning_as_csv(const Tuning& tuning) {
  std::string text;
  for (const Variation& variation : tuning.variations) text += csv_text(variation.name) + ",";
  text += "value,off_by,method,margin,games,none,as_near_as_first\n";
  for (const Tuning::Run& run : nearest_runs(tuning, UINT64_MAX)) {
    for (const auto& [name, value] : run.swept) text += swept_value_as_csv(value) + ",";
    const Figure& figure = run.figure;
    text +=
        fmt::format("{},{},{},{},{},{},{}\n", figure.value, tuning.off_by(figure),
                    method_name(figure.is_exact()),
                    std::isinf(figure.margin) ? "" : fmt::to_string(figure.margin),
                    figure.is_exact() ? "" : std::to_string(figure.games), figure.share_left_out,
                    tuning.are_as_near(tuning.runs.front().figure, figure) ? "yes" : "no");
  }
  return text;
}

}  // namespace

std::string figure_as_text(const Tuning& tuning, double value) {
  const Target& target = tuning.target;
  const ir::Calendar& calendar = tuning.rules->program().calendar;
  if (target.is_chance) {
    const std::string points = to_places(value * 100, 2);
    return points == "100.00" ? ">99.99%" : points + "%";
  }
  if (target.format.style == ir::Format::Style::Time)
    return ir::describe_time(calendar, static_cast<int32_t>(std::lround(value)));
  if (target.format.style != ir::Format::Style::Turn) return amount_as_text(target, value);
  const std::optional<int32_t> time = time_of_turn(calendar, value);
  return "turn " + to_places(value, 3) +
         (time ? " (" + ir::describe_time(calendar, *time) + ")" : "");
}

std::string Tuning::write(OutputFormat format) const {
  if (format == OutputFormat::AsJson) return tuning_as_json(*this);
  return format == OutputFormat::AsCsv ? tuning_as_csv(*this) : TuningText(*this).write();
}

}  // namespace muster
