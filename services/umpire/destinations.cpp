#include "services/umpire/destinations.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {
namespace {

/// Nothing if the rules keep no time.
std::optional<int32_t> time_in(const Session& session) {
  const std::vector<int32_t>& starts = session.program().calendar.turn_starts;
  if (!starts.empty()) return starts[std::max(session.game().turn(), 1) - 1];
  const std::optional<FieldOf> clock = session.find_field("time");
  if (!clock || clock->field->variable == ir::kNoId) return std::nullopt;
  return session.game().slots(clock->field->variable).front();
}

}  // namespace

std::function<bool()> read_destination(const Session& session, std::string_view text) {
  constexpr std::string_view kTurn = "turn ";
  constexpr int32_t kDay = 24 * 60;
  const Glossary& glossary = session.rules()->glossary();
  const Game& game = session.game();
  if (text == "the end" || text == "end") return [] { return false; };
  if (text.starts_with(kTurn)) {
    const int32_t turn = glossary.read(text.substr(kTurn.size()),
                                       Type::number({1, session.program().turns}), "The turn");
    if (turn <= game.turn()) throw Mistake(Code::BadInput, {}, "Turn {} has begun already.", turn);
    return [&game, turn] { return game.turn() >= turn; };
  }
  const std::optional<int32_t> now = time_in(session);
  if (!now || text.empty())
    throw Mistake(Code::BadInput, {}, "Say how far to play, as in 'to turn 5' or 'to the end'.");
  int32_t time = glossary.read(text, Type::time(), "The time to play to");
  // A time of day with no date is the next such time.
  const bool has_begun = game.turn() > 0;
  if (time < kDay && time < *now + (has_begun ? 1 : 0)) time += (((*now - time) / kDay) + 1) * kDay;
  if (time <= *now && has_begun)
    throw Mistake(Code::BadInput, {}, "It is '{}' or later already.", text);
  return [&session, time] { return time_in(session) >= time; };
}

}  // namespace muster
