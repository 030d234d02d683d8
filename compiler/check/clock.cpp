#include "compiler/check/clock.h"

#include <map>

#include "compiler/check/moments.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using Evaluate = std::function<int32_t(const syntax::Expr&, const Type&)>;

/// How many there are in a length such as `3 months` or `1 year`, or else 0.
int32_t months_in(const syntax::Expr& length, const Evaluate& evaluate) {
  constexpr int32_t kMost = 100;
  const std::string& unit = length.name.text;
  if (!length.is<form::Quantity>() || !is_among(unit, {"month", "months", "year", "years"}))
    return 0;
  return evaluate(length.parts<form::Quantity>().amount, Type::number({1, kMost})) *
         (unit.starts_with("year") ? 12 : 1);
}

/// The length of a turn, by the time of day from which it holds.
class Periods {
 public:
  Periods(const syntax::TurnLengths& lengths, const Evaluate& evaluate,
          const ir::Calendar& calendar)
      : first_day_(calendar.first_day) {
    for (const auto& period : lengths.periods) {
      if (!period.from && lengths.periods.size() > 1) {
        throw Mistake(Code::Incomplete, period.length.span,
                      "Say when turns of this length begin, as in 'from 9 PM'.");
      }
      Type positive = Type::duration();
      positive.range.low = 1;
      const int32_t from = period.from ? evaluate(period.from, Type::time()) % kMinutesPerDay : 0;
      if (lengths_.empty()) first_ = from;
      months_ = months_in(period.length, evaluate);
      if (months_ > 0 && (!first_day_ || lengths.periods.size() > 1)) {
        throw Mistake(Code::Incomplete, period.length.span,
                      "Turns of months need a first date, as in 'play from June 1941', and no "
                      "other length beside them.");
      }
      if (months_ == 0 && !lengths_.emplace(from, evaluate(period.length, positive)).second) {
        throw Mistake(Code::Duplicate, period.from.span, "Two lengths of turn begin at this time.");
      }
    }
  }

  int32_t first() const { return first_; }

  bool are_whole_days() const {
    return first_ == 0 && std::ranges::all_of(lengths_, [](const auto& period) {
             return period.second % kMinutesPerDay == 0;
           });
  }

  /// When the turn after these starts.
  int32_t next(const std::vector<int32_t>& starts) const {
    // Counting from the first turn brings the 31st back after a shorter month.
    if (months_ > 0 && first_day_) {
      return months_after(*first_day_, starts.front(),
                          months_ * static_cast<int32_t>(starts.size()));
    }
    const auto later = lengths_.upper_bound(starts.back() % kMinutesPerDay);
    return starts.back() + std::prev(later == lengths_.begin() ? lengths_.end() : later)->second;
  }

 private:
  std::optional<ir::Calendar::Date> first_day_;
  int32_t months_ = 0;
  std::map<int32_t, int32_t> lengths_;
  int32_t first_ = 0;
};

void end_at(const syntax::Expr& written, int32_t last, const Periods& periods,
            ir::Program& program) {
  std::vector<int32_t>& starts = program.calendar.turn_starts;
  // A date with no time takes in every turn that starts on it.
  const std::optional<Moment> end = Moment::read(written.name);
  const bool is_date = end && !end->has_time;
  if (is_date) last = end->last_minute(program.calendar);
  const auto when = [&](int32_t time) { return ir::describe_time(program.calendar, time); };
  if (last < starts.front()) {
    throw Mistake(Code::BadTime, written.span,
                  "The last turn comes before the first, which is at {}.{}", when(starts.front()),
                  program.calendar.first_day ? "" : " For the next morning, add ', day 2'.");
  }
  while (is_date ? periods.next(starts) <= last : starts.back() < last) {
    if (std::ssize(starts) == limits::kTurns) {
      throw Mistake(Code::Limit, written.span, "A game can have at most {} turns.", limits::kTurns);
    }
    starts.push_back(periods.next(starts));
  }
  if (!is_date && starts.back() != last) {
    throw Mistake(Code::BadTime, written.span,
                  "No turn starts at this time. The nearest start at {} and at {}.",
                  when(starts[starts.size() - 2]), when(starts.back()));
  }
  program.turns = static_cast<int32_t>(starts.size());
}

}  // namespace

void set_first_day(const Ruleset& ruleset, ir::Program& program) {
  for (const auto& [declaration, play] : ruleset.all<syntax::Play>()) {
    const auto start = play->from ? Moment::read(play->from.name) : std::nullopt;
    if (start && start->day.value_or(1) != 1)
      throw Mistake(Code::BadTime, start->span, "Play starts on day 1.");
    program.calendar.is_by_days = start && !start->has_time;
    if (!start || !start->date) continue;
    if (!start->year)
      throw Mistake(Code::Incomplete, start->span, "The first date needs its year.");
    program.calendar.first_day = {static_cast<int32_t>(*start->year),
                                  static_cast<int32_t>(unsigned{start->date->month()}),
                                  static_cast<int32_t>(unsigned{start->date->day()})};
  }
}

void set_turns(const Ruleset& ruleset, const Evaluate& evaluate, ir::Program& program) {
  const auto plays = ruleset.all<syntax::Play>();
  const syntax::Play play = plays.empty() ? syntax::Play{} : *plays.front().second;
  const Span where = plays.empty() ? ruleset.start : plays.front().first->span;
  if (!plays.empty() && !play.turns && !(play.from && play.to)) {
    throw Mistake(Code::Incomplete, where, "Give both ends, as in 'play from 6 AM to 8 PM'.");
  }
  if (play.turns) program.turns = evaluate(play.turns, Type::number({1, limits::kTurns}));

  const auto lengths = ruleset.all<syntax::TurnLengths>();
  if (lengths.empty()) {
    if (play.to) {
      throw Mistake(Code::Incomplete, where,
                    "To play by the clock, say how long a turn is, as in 'turns last 30 minutes'.");
    }
    return;
  }
  const Periods periods(*lengths.front().second, evaluate, program.calendar);
  const bool has_no_time = !play.from || program.calendar.is_by_days;
  program.calendar.is_by_days &= periods.are_whole_days();
  std::vector<int32_t>& starts = program.calendar.turn_starts;
  starts = {has_no_time ? periods.first() : evaluate(play.from, Type::time())};
  if (play.to) end_at(play.to, evaluate(play.to, Type::time()), periods, program);
  while (std::ssize(starts) < program.turns) {
    starts.push_back(periods.next(starts));
    if (starts.back() > ir::kNumberLimit) {
      throw Mistake(Code::Limit, where, "This game runs past the end of the calendar.");
    }
  }
}

}  // namespace muster
