// How a session plays its moves, and takes them back. session_input.cpp reads them from a host.
#include "services/play/session.h"

#include <algorithm>

#include "runtime/ir/describe.h"

namespace muster {
namespace {

using Sort = Move::Sort;
using Status = Game::Status;

}  // namespace

Session::Session(SharedRules rules, GameId id, bool players_roll)
    : rules_(std::move(rules)),
      attended_(&rules_->attended()),
      first_id_(id),
      players_roll_(players_roll),
      game_(attended_->bytecode, id, this,
            players_roll ? Game::Players::Rolling : Game::Players::Attending),
      journal_(attended_->program) {
  journal_.follow(game_);
  game_.approach_step();
}

Session::Session(const Session& other)
    : Host(other),
      rules_(other.rules_),
      attended_(other.attended_),
      first_id_(other.first_id_),
      players_roll_(other.players_roll_),
      game_(other.game_.watched_by(this)),
      journal_(other.journal_),
      moves_(other.moves_),
      details_(other.details_),
      announced_(other.announced_),
      opener_(other.opener_),
      measures_are_stale_(other.measures_are_stale_) {
  journal_.follow(game_);
}

void Session::hear(const ir::Instruction& say, std::span<const int32_t> operands) {
  // A policy only makes a suggestion here, so its dice are no part of the story.
  if (say.stream == ir::Stream::Policies) return;
  const ir::Message::Channel channel = program().messages[say.subject].channel;
  if (channel == ir::Message::Channel::Asked)
    announced_ = {say.subject, operands[0], operands.back()};
  has_news_ |= channel == ir::Message::Channel::Told;
  journal_.hear(say, operands);
}

void Session::see_chance(const ir::Instruction& chance, int32_t result) {
  if (chance.stream != ir::Stream::Rules) return;
  moves_.push_back({Sort::Chance, Move::By::Default, false, announced_.message, announced_.about,
                    result, &chance});
}

void Session::advance(Until until) {
  const int32_t turn = game_.turn();
  has_news_ = false;
  advance([&] {
    if (until == Until::Turn) return game_.turn() != turn || game_.step() == nullptr;
    return until == Until::Step || (until == Until::News && has_news_);
  });
}

void Session::advance(const std::function<bool()>& has_arrived) {
  demand_between_steps();
  const MoveDetails none;
  for (bool is_first = true; is_first || (game_.status() == Status::Going && !has_arrived());
       is_first = false) {
    apply({.sort = Sort::Step, .opens_call = is_first}, none);
  }
}

const MoveDetails& Session::details(const Move& move) const {
  static const MoveDetails none;
  const bool has_any =
      move.sort == Sort::Event || move.sort == Sort::Reseed || move.sort == Sort::Undo;
  return has_any ? details_[move.value] : none;
}

void Session::apply(Move move, const MoveDetails& details) {
  if (move.sort == Sort::Chance) return;
  if (move.sort == Sort::Step) {
    move = {move.sort, move.by, move.opens_call, game_.side(), game_.turn(), game_.place()};
  } else if (move.sort == Sort::Answer) {
    move.subject = announced_.message;
    move.about = announced_.about;
  } else if (move.sort != Sort::Fact && move.sort != Sort::Overrule) {
    move.value = ir::append(details_, details);
  }
  if (move.sort <= Sort::Overrule) opener_ = moves_.size();
  moves_.push_back(move);
  try {
    play(move, details);
  } catch (const Mistake& too_long) {
    rewind_to(opener_);
    throw Stopped(rules_->shared_sources(), {too_long.diagnostic});
  }
}

void Session::play(const Move& move, const MoveDetails& details) {
  switch (move.sort) {
    case Sort::Step: game_.advance(); break;
    case Sort::Event:
      game_.enter(program().entries[rules_->outline().events[move.subject].entry].function,
                  details.arguments);
      break;
    case Sort::Fact:
    case Sort::Overrule: apply_setting(move); break;
    case Sort::Answer: apply_answer(move); break;
    case Sort::Reseed:
      game_.reseed(details.seed);
      journal_.note(ir::kEveryone, "the rest of the game has fresh dice");
      return;
    default: journal_.note(ir::kEveryone, "the umpire takes back " + details.undone); return;
  }
  settle(moves_[opener_].sort == Sort::Step);
}

void Session::apply_setting(const Move& move) {
  const FieldOf place{&rules_->outline().fields[move.subject], move.about};
  const Outline::Field& field = *place.field;
  game_.set_slot(field.variable, place.entity, move.value);
  const std::string owner =
      field.kind == ir::kNoId ? "" : program().kinds[field.kind].entities[place.entity] + ": ";
  journal_.note(
      knower_of(place),
      fmt::format("{}{} is now {}{}", owner, field.name, rules_->spell(field.type, move.value),
                  move.sort == Sort::Overrule ? ", by the umpire's ruling" : ""));
  game_.enter(program().find_entry(ir::Entry::Role::Refresh)->function);
}

void Session::apply_answer(const Move& move) {
  if (move.by == Move::By::Default) {
    game_.answer_by_default();
  } else {
    game_.answer(move.value);
  }
  if (move.by == Move::By::PlayersByTotal) journal_.hide_faces();
  game_.advance();
}

void Session::settle(bool was_step) {
  if (game_.status() == Status::Waiting) return;
  if (!was_step) measures_are_stale_ = true;
  if (was_step && measures_are_stale_ && game_.turn() > 0 && game_.status() != Status::Faulted) {
    game_.call(program().find_entry(ir::Entry::Role::Judge)->function);
    measures_are_stale_ = false;
  }
  if (game_.status() == Status::Faulted) {
    std::vector<Diagnostic> reasons = journal_.refusals(game_.fault());
    const bool is_refusal = reasons.back().code == Code::Requirement;
    const int32_t audience = is_refusal ? journal_.audience_of_refusals() : ir::kUmpireOnly;
    rewind_to(opener_);
    throw Stopped(rules_->shared_sources(), std::move(reasons), audience);
  }
  game_.approach_step();
}

/// Nothing is kept for going back, since playing a whole game again takes well under a second.
void Session::rewind_to(size_t moves) {
  const Session old(*this);
  moves_.clear();
  details_.clear();
  journal_ = Journal(program());
  journal_.follow(game_);
  measures_are_stale_ = false;
  game_.restart(first_id_);
  game_.approach_step();
  for (size_t at = 0; at < old.moves_.size(); ++at) {
    const Move& move = old.moves_[at];
    if (at < moves || move.sort == Sort::Undo) apply(move, old.details(move));
  }
}

void Session::reseed(GameId id) { apply({.sort = Sort::Reseed, .opens_call = true}, {.seed = id}); }

void Session::undo() {
  const auto last = std::ranges::find(moves_.rbegin(), moves_.rend(), true, &Move::opens_call);
  if (last == moves_.rend()) throw Mistake(Code::BadInput, {}, "There is nothing to undo.");
  // Everyone hears of it, so it names nothing that could be a secret.
  static constexpr std::array kWhat{"",          "an event", "a fact",        "a ruling",
                                    "an answer", "",         "the fresh dice"};
  std::string undone = kWhat.at(static_cast<size_t>(last->sort));
  if (last->sort == Sort::Step)
    undone = "what was played from " + ir::describe_turn(program(), last->about);
  rewind_to(std::distance(last, moves_.rend()) - 1);
  apply({.sort = Sort::Undo}, {.undone = undone});
}

}  // namespace muster
