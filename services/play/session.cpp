// How a session plays its moves, and takes them back. session_input.cpp reads them from a host.
#include "services/play/session.h"

#include <algorithm>

#include "compiler/lower/model/restore.h"
#include "runtime/ir/describe.h"
#include "services/play/breaches.h"
#include "services/play/orders.h"

namespace muster {
namespace {

using Sort = Move::Sort;
using Status = Game::Status;
using Said = ir::Message::Channel;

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
      measures_are_stale_(other.measures_are_stale_),
      refused_at_(other.refused_at_) {
  journal_.follow(game_);
}

void Session::hear(const ir::Instruction& say, std::span<const int32_t> operands) {
  // A policy only makes a suggestion here, so its dice are no part of the story.
  if (say.stream == ir::Stream::Policies) return;
  const ir::Message& message = program().messages[say.subject];
  if (message.channel == Said::Asked || message.channel == Said::Put)
    announced_ = {say.subject, operands[0], operands.back(), ""};
  if (message.channel == Said::Worded)
    announced_.words = ir::describe(program(), message, operands.subspan(1));
  if (message.channel == Said::Refused) refused_at_ = say.span;
  has_news_ |= message.channel == Said::Told;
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
  open({.sort = Sort::Step});
  while (game_.status() == Status::Going && !has_arrived()) apply({.sort = Sort::Step}, {});
}

void Session::open(Move move, const MoveDetails& details) {
  move.opens_call = !std::exchange(runs_on_, false);
  if (move.opens_call) undone_.clear();
  apply(move, details);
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
  const bool is_order =
      move.sort == Sort::Overrule && game_.place() == 0 && is_for_orders(*rules_, field);
  const bool is_ruling = move.sort == Sort::Overrule && !is_order;
  const std::vector<Breach> breaches =
      is_ruling ? breaches_by(*rules_, game_, place, move.value) : std::vector<Breach>();
  game_.set_slot(field.variable, place.entity, move.value);
  const std::string owner =
      field.kind == ir::kNoId ? "" : program().kinds[field.kind].entities[place.entity] + ": ";
  journal_.note(knower_of(place), fmt::format("{}{} is now {}{}", owner, field.name,
                                              rules_->spell(field.type, move.value),
                                              is_ruling ? ", by the umpire's ruling" : ""));
  for (const Breach& breach : breaches) {
    if (!breach.requirement->phase.empty()) continue;
    journal_.note(breach.audience, "warning: that goes against the rules. " + breach.text);
  }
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
  if (game_.status() == Status::Waiting) {
    if (keeps_answers_ && refused_at_) stop({.span = *refused_at_});
    return;
  }
  if (!was_step) measures_are_stale_ = true;
  if (was_step && measures_are_stale_ && game_.turn() > 0 && game_.status() != Status::Faulted) {
    game_.call(program().find_entry(ir::Entry::Role::Judge)->function);
    measures_are_stale_ = false;
  }
  if (game_.status() == Status::Faulted) stop(game_.fault());
  game_.approach_step();
}

void Session::stop(const Fault& fault) {
  std::vector<Diagnostic> reasons = journal_.refusals(fault);
  const bool is_refusal = reasons.back().code == Code::Requirement;
  const int32_t audience = is_refusal ? journal_.audience_of_refusals() : ir::kUmpireOnly;
  size_t first = keeps_answers_ ? moves_.size() - 1 : opener_;
  while (first > opener_ && !moves_[first].opens_call) --first;
  rewind_to(first);
  throw Stopped(rules_->shared_sources(), std::move(reasons), audience);
}

/// Nothing is kept for going back, since playing a whole game again takes well under a second.
void Session::rewind_to(size_t moves) {
  const Session old(*this);
  const bool kept_answers = std::exchange(keeps_answers_, false);
  refused_at_.reset();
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
  keeps_answers_ = kept_answers;
}

Session::Call Session::moves_from(size_t first) const {
  Call call;
  for (const Move& move : std::span(moves_).subspan(first)) {
    if (move.sort != Sort::Undo && move.sort != Sort::Chance)
      call.emplace_back(move, details(move));
  }
  return call;
}

void Session::set_in_time(const Move& setting) {
  if (is_over()) demand_between_steps();
  Call again;
  if (game_.status() == Status::Waiting) {
    again = moves_from(opener_);
    rewind_to(opener_);
  }
  open(setting);
  for (auto& [move, details] : again) {
    if (move.sort == Sort::Answer) {
      if (game_.status() != Status::Waiting) return;
      const Game::Question asked = game_.question();
      if (move.by == Move::By::Default) move.value = asked.policy_answer;
      const bool is_open =
          move.by == Move::By::Default || std::ranges::count(asked.options, move.value) > 0;
      if (asked.instruction != move.instruction || announced_.about != move.about || !is_open)
        return;
    }
    apply(move, details);
  }
}

void Session::reseed(GameId id) { open({.sort = Sort::Reseed}, {.seed = id}); }

void Session::undo() {
  const auto last = std::ranges::find(moves_.rbegin(), moves_.rend(), true, &Move::opens_call);
  if (last == moves_.rend()) throw Mistake(Code::BadInput, {}, "There is nothing to undo.");
  // Everyone hears of it, so it names nothing that could be a secret.
  static constexpr std::array kWhat{"",          "an event", "a fact",        "a ruling",
                                    "an answer", "",         "the fresh dice"};
  std::string undone = kWhat.at(static_cast<size_t>(last->sort));
  if (last->sort == Sort::Step)
    undone = "what was played from " + ir::describe_turn(program(), last->about);
  const size_t first = std::distance(last, moves_.rend()) - 1;
  undone_.push_back(moves_from(first));
  rewind_to(first);
  apply({.sort = Sort::Undo}, {.undone = undone});
}

void Session::redo() {
  if (undone_.empty()) throw Mistake(Code::BadInput, {}, "There is nothing to redo.");
  const Call call = std::move(undone_.back());
  undone_.pop_back();
  for (const auto& [move, details] : call) apply(move, details);
}

}  // namespace muster
