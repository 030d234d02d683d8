#include "compiler/check/clock.h"

#include <map>

#include "compiler/check/moments.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using Evaluate = std::function<int32_t(const syntax::Expr&, const Type&)>;

/// The length of a turn, by the time of day from which it holds.
class Periods {
 public:
  Periods(const syntax::TurnLengths& lengths, const Evaluate& evaluate) {
    for (const auto& period : lengths.periods) {
      if (!period.from && lengths.periods.size() > 1) {
        throw Mistake(Code::Incomplete, period.length.span,
                      "Say when turns of this length begin, as in 'from 9 PM'.");
      }
      Type positive = Type::duration();
      positive.range.low = 1;
      const int32_t from = period.from ? evaluate(period.from, Type::time()) % kMinutesPerDay : 0;
      if (lengths_.empty()) first_ = from;
      if (!lengths_.emplace(from, evaluate(period.length, positive)).second) {
        throw Mistake(Code::Duplicate, period.from.span, "Two lengths of turn begin at this time.");
      }
    }
  }

  int32_t first() const { return first_; }

  int32_t length_at(int32_t time) const {
    const auto later = lengths_.upper_bound(time % kMinutesPerDay);
    return std::prev(later == lengths_.begin() ? lengths_.end() : later)->second;
  }

 private:
  std::map<int32_t, int32_t> lengths_;
  int32_t first_ = 0;
};

void end_at(const syntax::Expr& written, int32_t last, const Periods& periods,
            ir::Program& program) {
  std::vector<int32_t>& starts = program.calendar.turn_starts;
  const auto when = [&](int32_t time) { return ir::describe_time(program.calendar, time); };
  if (last < starts.front()) {
    throw Mistake(Code::BadTime, written.span,
                  "The last turn comes before the first, which is at {}.{}", when(starts.front()),
                  program.calendar.first_day ? "" : " For the next morning, add ', day 2'.");
  }
  while (starts.back() < last) {
    if (std::ssize(starts) == limits::kTurns) {
      throw Mistake(Code::Limit, written.span, "A game can have at most {} turns.", limits::kTurns);
    }
    starts.push_back(starts.back() + periods.length_at(starts.back()));
  }
  if (starts.back() != last) {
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
  const Periods periods(*lengths.front().second, evaluate);
  std::vector<int32_t>& starts = program.calendar.turn_starts;
  starts = {play.from ? evaluate(play.from, Type::time()) : periods.first()};
  if (play.to) end_at(play.to, evaluate(play.to, Type::time()), periods, program);
  while (std::ssize(starts) < program.turns) {
    starts.push_back(starts.back() + periods.length_at(starts.back()));
    if (starts.back() > ir::kNumberLimit) {
      throw Mistake(Code::Limit, where, "This game runs past the end of the calendar.");
    }
  }
}

}  // namespace muster
