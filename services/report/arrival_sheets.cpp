#include "services/report/arrival_sheets.h"

#include <algorithm>
#include <tuple>

#include "runtime/ir/describe.h"
#include "services/analysis/analysis.h"
#include "services/formats/advice.h"
#include "services/play/secrecy.h"
#include "services/report/charts.h"
#include "services/report/tellings.h"
#include "services/results/game_columns.h"
#include "services/rules/outlook.h"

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
      if (note_dependants(with_event, happens, premise.name)) {
        request.events.push_back(with_event.events.back());
        if (first_awaited_.empty()) first_awaited_ = premise.name;
      }
    }
    played_ = rules.with(request);
    played_->demand_sound();
    Batch batch{id, 1, Engine::Interpreter};
    batch.take_rows = [&](const GameRows& rows) {
      for (size_t at = 0; at < columns_.size(); ++at) turns_.push_back(rows.column(at).front());
      return true;
    };
    simulate_to_the_end(*played_, batch, progress);
    tellings_ = tellings_in(*played_, id);
    if (first_awaited_.empty()) return;
    for (const Telling& told : tellings_in(rules, id)) told_unprompted_.insert(told.span);
  }

  ArrivalSheets::Sheet sheet_for(int32_t side) const {
    const ir::Program& program = rules_->program();
    const Outlook::Secrets& secrets = played_->outlook().secrets_from(side);
    ArrivalSheets::Sheet sheet{.side = program.kinds[ir::kSideKind].entities[side]};
    std::vector<size_t> own;
    for (size_t at = 0; at < columns_.size(); ++at) {
      const ir::Measure& measure = program.measures[columns_[at].measure];
      if (measure.timing != ir::Measure::Timing::FirstTurnWhen) continue;
      if (measure.kind == ir::kNoId || program.kinds[measure.kind].sides[columns_[at].slot] != side)
        continue;
      if (secrets.withheld[columns_[at].measure][columns_[at].slot] == 1) {
        sheet.withheld.push_back(as_words(measure.name) + " of " +
                                 columns_[at].subject.value_or(""));
      } else {
        own.push_back(at);
      }
    }
    std::ranges::sort(own, {}, [&](size_t at) {
      return std::tuple(waits_for_[at], static_cast<uint32_t>(turns_[at]), at);
    });

    for (const size_t at : own) {
      sheet.entries.push_back({columns_[at].subject.value_or(""),
                               program.measures[columns_[at].measure].name,
                               when(turns_[at], waits_for_[at])});
    }
    for (const Briefing& briefing : rules_->compilation().briefings) {
      if (may_hear(side, briefing.audience)) sheet.briefings.push_back(briefing.text);
    }
    add_tellings(sheet, side, messages_influenced(played_->program(), secrets.hidden));
    return sheet;
  }

 private:
  void add_tellings(ArrivalSheets::Sheet& sheet, int32_t side,
                    const std::set<int32_t>& secret) const {
    for (const Telling& told : tellings_) {
      if ((told.side != side && told.side != ir::kNone) || secret.contains(told.message)) continue;
      const std::string turn = told.turn == 0 ? ir::describe_turn(rules_->program(), 0)
                                              : when(told.turn, awaited_by(told));
      sheet.told.push_back(
          {told.step.empty() ? turn : turn + ", " + as_words(told.step), told.text});
    }
    if (!secret.empty()) sheet.withheld.emplace_back("some of what is told");
  }

  /// The event from which it is counted, if there is one.
  std::string awaited_by(const Telling& told) const {
    for (size_t at = 0; at < columns_.size(); ++at) {
      const std::pair<int32_t, int32_t> subject(
          rules_->program().measures[columns_[at].measure].kind, columns_[at].slot);
      if (!waits_for_[at].empty() && std::ranges::count(told.entities, subject) > 0)
        return waits_for_[at];
    }
    return told_unprompted_.contains(told.span) ? "" : first_awaited_;
  }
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

  std::string when(int32_t turn, const std::string& awaited) const {
    const ir::Program& program = rules_->program();

    if (turn == ir::kNone) return "never";
    if (!awaited.empty()) {
      return fmt::format("{} turn{} after '{}'", turn - 1, turn == 2 ? "" : "s", awaited);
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
  /// The rules with the awaited events on turn 1.
  SharedRules played_;
  std::string first_awaited_;
  std::vector<Telling> tellings_;
  /// What is told even if no awaited event comes.
  std::set<Span> told_unprompted_;
};

Scheduler roll_for(const CompiledRules& rules, GameId id, Viewer viewer, const Progress& progress) {
  try {
    return {rules, id, progress};
  } catch (const Stopped&) {
    if (!viewer || !has_secrets(rules)) throw;
    throw Stopped(rules.shared_sources(),
                  {{.message = "A fault stopped the game. It may show a secret, so only a schedule "
                               "for all the sides gives it."}});
  }
}

}  // namespace

ArrivalSheets roll_schedule(const CompiledRules& rules, GameId id, Viewer viewer,
                            const Progress& progress) {
  const Scheduler scheduler = roll_for(rules, id, viewer, progress);
  ArrivalSheets made{
      rules.program().title, {}, {"Rolled in advance. Keep it from the other side."}};
  for (int32_t side = 0; side < rules.program().kinds[ir::kSideKind].size(); ++side) {
    if (!may_hear(viewer, side)) continue;
    ArrivalSheets::Sheet sheet = scheduler.sheet_for(side);
    const bool is_blank = sheet.entries.empty() && sheet.told.empty() && sheet.withheld.empty() &&
                          sheet.briefings.empty();
    if (!is_blank) made.sheets.push_back(std::move(sheet));
  }
  if (made.sheets.empty()) {
    throw JobFailure(rules.shared_sources(),
                     {{.code = Code::Incomplete,
                       .message = "A schedule lists the 'first turn when' measures of a side's "
                                  "entities and what the side is told, and there are none."}});
  }
  for (const Premise& premise : rules.compilation().premises) {
    if (!is_awaited(premise)) made.notes.push_back(premise.text);
  }
  return made;
}

}  // namespace muster
