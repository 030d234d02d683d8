#include "services/play/from_here.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "compiler/outline/record_names.h"
#include "runtime/ir/describe.h"
#include "services/play/unfinished.h"
#include "services/rules/digest.h"
#include "services/rules/outlook.h"

namespace muster {
namespace {

/// More assumptions can add variables, so they are matched by name.
std::vector<int32_t> played_variables(const Session& session, const ir::Program& target) {
  const ir::Program& played = session.program();
  std::vector<int32_t> matches(target.variables.size(), ir::kNoId);
  if (&target == &session.rules()->program()) {
    std::iota(matches.begin(), matches.end(), 0);
    return matches;
  }
  std::map<std::string, std::vector<int32_t>> ids;
  for (int32_t id = std::ssize(played.variables) - 1; id >= 0; --id) {
    if (played.variables[id].role == ir::Variable::Role::State && id != played.attended)
      ids[played.variables[id].name].push_back(id);
  }
  for (size_t id = 0; id < matches.size(); ++id) {
    std::vector<int32_t>& namesakes = ids[target.variables[id].name];
    if (target.variables[id].role != ir::Variable::Role::State || namesakes.empty()) continue;
    matches[id] = namesakes.back();
    namesakes.pop_back();
  }
  return matches;
}

/// Of a session that is between steps.
ir::Standing standing_of(const Session& session, const ir::Program& target) {
  const Game& game = session.game();
  const ir::Program& played = session.program();
  ir::Standing standing{game.turn()};
  for (const int32_t id : played_variables(session, target)) {
    const ir::Variable& variable = target.variables[standing.slots.size()];
    std::vector<int32_t>& slots = standing.slots.emplace_back(variable.initial);
    if (id != ir::kNoId && id != played.attended && variable.role == ir::Variable::Role::State)
      std::ranges::copy(game.slots(id), slots.begin());
  }
  for (size_t at = 0; at < target.measures.size(); ++at) {
    std::vector<int32_t>& past = standing.measured.emplace_back();
    if (at < target.result_count())
      std::ranges::copy(game.slots(played.measures[at].variable), std::back_inserter(past));
  }

  const auto has_rules = [](const ir::Step& step) { return !step.assumed; };
  auto steps_done = std::count_if(played.steps.begin(),
                                  played.steps.begin() + std::max(game.place() - 1, 0), has_rules);
  for (standing.place = 1; standing.place <= std::ssize(target.steps); ++standing.place) {
    if (steps_done == 0) break;
    steps_done -= has_rules(target.steps[standing.place - 1]) ? 1 : 0;
  }
  if (game.place() == 0) standing.place = 0;
  if (session.is_over()) ++standing.place;
  // Facts that the players have reported for the set-up are not to be assumed over again.
  if (target.attended != ir::kNoId && standing.place == 0) {
    standing.slots[target.attended] = {
        std::ranges::count(session.moves(), Move::Sort::Fact, &Move::sort) > 0 ? 1 : 0};
  }
  return standing;
}

/// Secrets go back to their starting values, since even dice that they use up could betray them.
void forget_secrets(ir::Standing& standing, const ir::Program& program,
                    const Outlook::Secrets& secrets) {
  for (size_t id = 0; id < secrets.hidden.size(); ++id) {
    for (size_t slot = 0; slot < secrets.hidden[id].size(); ++slot) {
      if (secrets.hidden[id][slot]) standing.slots[id][slot] = program.variables[id].initial[slot];
    }
  }
  standing.withheld = secrets.withheld;
  for (size_t at = 0; at < secrets.withheld.size(); ++at) {
    const std::vector<int32_t>& subjects = secrets.withheld[at];
    std::vector<int32_t>& past = standing.measured[at];
    for (size_t slot = 0; slot < past.size() && !subjects.empty(); ++slot) {
      if (subjects[slot / (past.size() / subjects.size())] == 1) past[slot] = ir::kNone;
    }
  }
}

std::string describe_standing(const Session& settled, bool has_begun) {
  if (settled.is_over()) return "the end of the game";
  const Game& game = settled.game();
  const std::string turn = ir::describe_turn(settled.program(), game.turn());
  const std::string step = step_name(settled.program(), game.place(), game.side());
  if (step.empty()) return has_begun ? "the middle of " + turn : turn;
  return turn + (has_begun ? ", during " : ", before ") + step;
}

std::string digest_of_standing(const std::string& from, const ir::Standing& standing) {
  std::string text = fmt::format("{} {} {}", from, standing.slots, standing.measured);
  if (const auto& unfinished = standing.unfinished) {
    text += fmt::format(" {} {}", unfinished->entry, unfinished->arguments);
    for (const ir::Answer& answer : unfinished->answers)
      text += fmt::format(" {} {} {}", answer.instruction, answer.counters, answer.value);
  }
  return digest_of(text);
}

std::vector<Premise> premises_from_here(std::vector<Premise> premises, int32_t turn) {
  for (Premise& premise : premises) {
    if (!premise.remedy) continue;
    premise.remedy->turn = turn + 1;
    if (premise.sort == Premise::Sort::Event)
      premise.text = fmt::format("The event '{}' does not happen from here on.", premise.name);
    if (premise.sort == Premise::Sort::Fact)
      premise.text = fmt::format("The fact {} starts as it was last reported.", premise.name);
  }
  return premises;
}

uint64_t unused_mask(const Session& session, uint64_t seed) {
  const auto is_used = [&](uint64_t other) {
    return other == session.first_id().seed ||
           std::ranges::any_of(session.moves(), [&](const Move& move) {
             return move.sort == Move::Sort::Reseed && session.details(move).seed.seed == other;
           });
  };
  uint64_t mask = 0x9E3779B97F4A7C15;
  while (is_used(seed ^ mask)) ++mask;
  return mask;
}

/// The game so far is played again with its real secrets, so a fault would say something of them.
void demand_no_secret_fault(const ir::Program& program, const Outlook::Secrets& secrets) {
  bool could_fault = false;
  for (size_t at = 0; at < program.result_count(); ++at) {
    could_fault |= std::ranges::count(secrets.withheld[at], 1) > 0 &&
                   std::ranges::count(program.measures[at].function.code, ir::Op::Check,
                                      &ir::Instruction::op) > 0;
  }
  for (size_t id = 0; id < program.variables.size(); ++id) {
    could_fault |= program.variables[id].name.ends_with(kCheckedValues) &&
                   std::ranges::count(secrets.hidden[id], true) > 0;
  }
  if (could_fault)
    throw Mistake(Code::SecretLeak, {}, "A question rests on a secret of another side.");
}

/// The same game with the questions put from its start, if they can be about what has happened.
std::unique_ptr<Session> replayed_for(const Session& session, const Request& more,
                                      const ir::Program& target) {
  const bool has_records = std::ranges::any_of(target.variables, is_record);
  if (more.asks.empty() && (more.given.empty() || !has_records)) return nullptr;
  // Other policies are for the rest of the game, and would have changed its course so far.
  const SharedRules asked =
      Outlook::assuming(session.rules(), {.given = more.given, .asks = more.asks});
  asked->demand_sound();
  auto replay = std::make_unique<Session>(asked, session.first_id(), session.players_roll());
  for (const Move& move : session.moves()) replay->apply(move, session.details(move));
  return replay;
}

}  // namespace

SharedRules rules_from_here(const Session& session, Viewer viewer, const Request& more,
                            uint64_t seed) {
  SharedRules rules = Outlook::assuming(session.rules(), more);
  if (!rules->is_sound()) return rules;
  const ir::Program& program = rules->program();
  const Outlook::Secrets& secrets = rules->outlook().secrets_from(viewer);
  if (program.has_given && secrets.withheld.back().front() == 1) {
    throw Mistake(Code::SecretLeak, {}, "The condition rests on a secret of another side.");
  }

  if (!more.asks.empty()) demand_no_secret_fault(program, secrets);
  const std::unique_ptr<Session> replay = replayed_for(session, more, program);
  const Session& current = replay ? *replay : session;
  const bool is_waiting = current.game().status() == Game::Status::Waiting;
  const std::unique_ptr<Session> earlier =
      is_waiting ? before_move(current, opener_of(current)) : nullptr;
  const Session& settled = earlier ? *earlier : current;
  ir::Standing standing = standing_of(settled, program);
  if (is_waiting) add_unfinished(standing, *rules, current, viewer);
  forget_secrets(standing, program, secrets);

  const bool has_begun = standing.unfinished && standing.unfinished->entry == ir::kNoId;
  Resumption resumption{
      .from = describe_standing(settled, has_begun),
      .withheld = secrets.withheld,
      .seed_mask = unused_mask(current, seed),
      .premises = premises_from_here(rules->compilation().premises, standing.turn)};
  if (viewer) {
    const std::string side =
        *viewer == ir::kEveryone ? "everyone" : program.kinds[ir::kSideKind].entities[*viewer];
    resumption.from += ", as " + side + " knows it";
    // It is said whether or not there were any, since that can be a secret too.
    if (standing.unfinished) {
      resumption.premises.push_back(
          {Premise::Sort::Reading,
           "",
           fmt::format(
               "In what is under way, any dice and choices that {} has not seen are made afresh.",
               *viewer == ir::kEveryone ? "some side" : side),
           {},
           {}});
    }
  }
  resumption.digest = digest_of_standing(resumption.from, standing);
  resumption.standing = std::make_shared<const ir::Standing>(std::move(standing));
  return std::make_shared<CompiledRules>(*rules, std::move(resumption));
}

}  // namespace muster
