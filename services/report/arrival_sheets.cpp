#include "services/report/arrival_sheets.h"

#include <algorithm>
#include <tuple>

#include "services/analysis/analysis.h"
#include "services/formats/advice.h"
#include "services/report/charts.h"
#include "services/results/game_columns.h"

namespace muster {
namespace {

/// Enough to tell what never happens without an event from what is merely unlikely.
constexpr uint64_t kTrialGames = 2000;

/// An event that a trigger waits for, and that nothing makes happen.
bool is_awaited(const Premise& premise) {
  return premise.sort == Premise::Sort::Event && premise.remedy;
}

class Scheduler {
 public:
  Scheduler(const CompiledRules& rules, GameId id, const Progress& progress)
      : rules_(&rules),
        progress_(&progress),
        columns_(game_columns(rules_->program())),
        waits_for_(columns_.size()) {
    // What waits for an event is rolled as though that came on turn 1, and then counted from it.
    Request request = rules.request();
    const std::vector<bool> happens = find_possible(*rules_);
    for (const Premise& premise : rules_->compilation().premises) {
      if (!is_awaited(premise) || !premise.remedy) continue;
      Request with_event = rules.request();
      with_event.events.push_back(as_request_entry(*premise.remedy));
      if (note_dependants(with_event, happens, premise.name))
        request.events.push_back(with_event.events.back());
    }
    const SharedRules played = rules.with(request);
    played->demand_sound();
    Batch batch{id, 1, Engine::Interpreter};
    batch.take_rows = [&](const GameRows& rows) {
      for (size_t at = 0; at < columns_.size(); ++at) turns_.push_back(rows.column(at).front());
      return true;
    };
    simulate_to_the_end(*played, batch, progress);
  }

  ArrivalSheets::Sheet sheet_for(int32_t side) const {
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
    ArrivalSheets::Sheet sheet{program.kinds[ir::kSideKind].entities[side], {}};
    for (const size_t at : own) {
      sheet.entries.push_back({columns_[at].subject.value_or(""),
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
    simulate_to_the_end(rules, batch, *progress_);
    return happens;
  }

  bool note_dependants(const Request& with_event, const std::vector<bool>& happens,
                       const std::string& event) {
    const SharedRules trial = rules_->with(with_event);
    bool has_any = false;
    try {
      const std::vector<bool> now = trial->is_sound() ? find_possible(*trial) : happens;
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

  const CompiledRules* rules_;
  const Progress* progress_;
  std::vector<GameColumn> columns_;
  std::vector<std::string> waits_for_;
  std::vector<int32_t> turns_;
};

}  // namespace

ArrivalSheets roll_schedule(const CompiledRules& rules, GameId id, Viewer viewer,
                            const Progress& progress) {
  const Scheduler scheduler(rules, id, progress);
  ArrivalSheets made{
      rules.program().title, {}, {"Rolled in advance. Keep it from the other side."}};
  for (int32_t side = 0; side < rules.program().kinds[ir::kSideKind].size(); ++side) {
    ArrivalSheets::Sheet sheet = scheduler.sheet_for(side);
    if (may_hear(viewer, side) && !sheet.entries.empty()) made.sheets.push_back(std::move(sheet));
  }
  if (made.sheets.empty()) {
    throw JobFailure(rules.shared_sources(),
                     {{.code = Code::Incomplete,
                       .message = "A schedule lists the 'first turn when' measures of a side's "
                                  "entities, and there are none."}});
  }
  for (const Premise& premise : rules.compilation().premises) {
    if (!is_awaited(premise) && premise.sort != Premise::Sort::Reading)
      made.notes.push_back(premise.text);
  }
  return made;
}

}  // namespace muster
