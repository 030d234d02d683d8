// One game rolled in advance, as a sheet for each side.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compiler/source/text.h"
#include "services/analysis.h"
#include "services/results/game_columns.h"
#include "services/results/layout.h"
#include "tools/cli/workspace.h"
#include "tools/report/charts.h"
#include "tools/report/html.h"

namespace muster {
namespace {

/// Enough to tell what never happens without an event from what is merely unlikely.
constexpr uint64_t kTrialGames = 2000;

using Rows = std::vector<std::vector<std::string>>;

struct Sheet {
  std::string title;
  Rows rows;
};

class Scheduler {
 public:
  Scheduler(const Options& options, SharedRules rules)
      : options_(options),
        rules_(std::move(rules)),
        columns_(game_columns(rules_->program())),
        waits_for_(columns_.size()) {
    // What waits for an event is rolled as though that came on turn 1, and then counted from it.
    Request request = options.request;
    const std::vector<bool> happens = find_possible(*rules_);
    for (const Premise& premise : rules_->compilation().premises) {
      if (premise.sort != Premise::Sort::Event || premise.remedy.empty()) continue;
      Request with_event = options.request;
      with_event.events.push_back(premise.remedy.substr(premise.remedy.find('\'') + 1));
      with_event.events.back().pop_back();
      if (note_dependants(with_event, happens, premise.name))
        request.events.push_back(with_event.events.back());
    }
    const CompiledRules played(request, open_library(options));
    Batch batch{options.game, 1, Engine::Interpreter};
    batch.take_rows = [&](const GameRows& rows) {
      for (size_t at = 0; at < columns_.size(); ++at) turns_.push_back(rows.column(at).front());
      return true;
    };
    simulate_rules(played, batch);
  }

  Sheet sheet_for(int32_t side) const {
    const ir::Program& program = rules_->program();
    std::vector<size_t> own;
    for (size_t at = 0; at < columns_.size(); ++at) {
      const ir::Measure& measure = program.measures[columns_[at].measure];
      if (measure.timing != ir::Measure::Timing::FirstTurnWhen) continue;
      if (measure.kind != ir::kNoId && program.kinds[measure.kind].sides[columns_[at].slot] == side)
        own.push_back(at);
    }
    std::ranges::sort(own, {}, [&](size_t at) {
      return std::tuple(waits_for_[at], static_cast<uint32_t>(turns_[at]), at);
    });
    Sheet sheet{program.kinds[ir::kSideKind].entities[side], {{"Who", "What", "When"}}};
    for (const size_t at : own) {
      sheet.rows.push_back({columns_[at].subject.value_or(""),
                            program.measures[columns_[at].measure].name, when(at)});
    }
    return sheet;
  }

 private:
  std::vector<bool> find_possible(const CompiledRules& rules) const {
    std::vector<bool> happens(columns_.size());
    Batch batch{{}, kTrialGames};
    batch.take_rows = [&](const GameRows& rows) {
      for (size_t at = 0; at < columns_.size(); ++at)
        happens[at] = happens[at] || std::ranges::max(rows.column(at)) != ir::kNone;
      return true;
    };
    simulate_rules(rules, batch);
    return happens;
  }

  bool note_dependants(const Request& with_event, const std::vector<bool>& happens,
                       const std::string& event) {
    const CompiledRules trial(with_event, open_library(options_));
    bool has_any = false;
    try {
      const std::vector<bool> now = trial.is_sound() ? find_possible(trial) : happens;
      for (size_t at = 0; at < now.size(); ++at) {
        if (!now[at] || happens[at]) continue;
        waits_for_[at] = event;
        has_any = true;
      }
    } catch (const Stopped&) {
      // Such an event cannot come on turn 1, and so starts nothing.
      return false;
    }
    return has_any;
  }

  std::string when(size_t column) const {
    const ir::Program& program = rules_->program();
    const int32_t turn = turns_[column];
    if (turn == ir::kNone) return "never";
    if (!waits_for_[column].empty()) {
      return fmt::format("{} turn{} after '{}'", turn - 1, turn == 2 ? "" : "s",
                         waits_for_[column]);
    }
    return program.calendar.turn_starts.empty()
               ? turn_label(program, turn)
               : fmt::format("{}, turn {}", turn_label(program, turn), turn);
  }

  const Options& options_;
  SharedRules rules_;
  std::vector<GameColumn> columns_;
  std::vector<std::string> waits_for_;
  std::vector<int32_t> turns_;
};

std::string as_text(const Sheet& sheet, const std::vector<std::string>& notes) {
  size_t widest = 0;
  for (const auto& row : sheet.rows) widest = std::max(widest, display_width(printable(row[2])));
  std::string text = printable(sheet.title) + "\n\n";
  for (const auto& row : std::span(sheet.rows).subspan(1)) {
    text += printable(fmt::format("[ ] {}{}  {} of {}", row[2],
                                  std::string(widest - display_width(printable(row[2])), ' '),
                                  row[1], row[0])) +
            "\n";
  }
  text += "\n";
  for (const std::string& note : notes) text += wrapped("", note);
  return text;
}

std::string as_html(Sheet sheet, const std::vector<std::string>& notes) {
  for (auto& row : sheet.rows) {
    std::ranges::transform(row, row.begin(), html::text);
    row.emplace_back(&row == sheet.rows.data() ? "Done" : "");
  }
  std::string markup = "<section class=\"sheet\"><h1>" + html::text(sheet.title) + "</h1>\n" +
                       html::table("", sheet.rows);
  for (const std::string& note : notes)
    markup += "<p class=\"note\">" + html::text(note) + "</p>\n";
  return markup + "</section>\n";
}

}  // namespace

Status schedule_command(const Options& options) {
  Options seeded = options;
  if (!options.has_seed) seeded.game.seed = std::random_device()();
  const SharedRules rules = compile_to_play(options, options.request);
  const std::optional<Viewer> viewer = rules ? viewer_of(options, *rules) : std::nullopt;
  if (!viewer) return kFailed;
  std::vector<Sheet> sheets;
  try {
    const Scheduler scheduler(seeded, rules);
    for (int32_t side = 0; side < rules->program().kinds[ir::kSideKind].size(); ++side) {
      Sheet sheet = scheduler.sheet_for(side);
      if (may_hear(*viewer, side) && sheet.rows.size() > 1) sheets.push_back(std::move(sheet));
    }
  } catch (const Stopped& stopped) {
    print_diagnostics(rules->sources(), stopped.reasons);
    return kFailed;
  }
  if (sheets.empty()) {
    fmt::print(stderr,
               "muster: error: A schedule lists the 'first turn when' measures of a side's "
               "entities, and there are none.\n");
    return kFailed;
  }

  // Whoever has the seed can roll the other side's sheet too, so it is on none of them.
  if (!options.has_seed)
    fmt::print(stderr, "To roll the same again: --seed {}\n", seeded.game.seed);
  std::vector<std::string> notes{"Rolled in advance. Keep it from the other side."};
  for (const Premise& premise : rules->compilation().premises) {
    const bool is_open = premise.sort == Premise::Sort::Event && !premise.remedy.empty();
    if (!is_open && premise.sort != Premise::Sort::Reading) notes.push_back(premise.text);
  }
  const bool is_html = options.output.ends_with(".html");
  std::vector<std::string> pages;
  for (Sheet& sheet : sheets) {
    sheet.title = rules->program().title + ": " + sheet.title;
    pages.push_back(is_html ? as_html(sheet, notes) : as_text(sheet, notes));
  }
  // A form feed starts a new page on a printer.
  write_output(options,
               is_html ? html::page(rules->program().title, fmt::format("{}", fmt::join(pages, "")))
                       : fmt::format("{}", fmt::join(pages, "\f\n")));
  return kDone;
}

}  // namespace muster
