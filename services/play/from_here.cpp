#include "services/play/from_here.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "runtime/ir/describe.h"
#include "runtime/ir/verify.h"
#include "runtime/passes/resume.h"
#include "runtime/solver/influence.h"
#include "services/play/secrecy.h"
#include "services/rules/digest.h"
#include "services/rules/packing.h"

namespace muster {
namespace {

/// More assumptions can add variables, so they are matched by name.
ir::Standing standing_of(const Session& session, const ir::Program& target) {
  const Game& game = session.game();
  const ir::Program& played = session.program();
  ir::Standing standing{game.turn()};
  std::map<std::string, std::vector<int32_t>> ids;
  for (int32_t id = std::ssize(played.variables) - 1; id >= 0; --id) {
    if (played.variables[id].role == ir::Variable::Role::State && id != played.attended)
      ids[played.variables[id].name].push_back(id);
  }
  for (const ir::Variable& variable : target.variables) {
    std::vector<int32_t>& slots = standing.slots.emplace_back(variable.initial);
    std::vector<int32_t>& namesakes = ids[variable.name];
    if (variable.role != ir::Variable::Role::State || namesakes.empty()) continue;
    std::ranges::copy(game.slots(namesakes.back()), slots.begin());
    namesakes.pop_back();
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
  return standing;
}

std::vector<Premise> premises_from_here(std::vector<Premise> premises, int32_t turn,
                                        bool was_midway) {
  for (Premise& premise : premises) {
    if (!premise.remedy) continue;
    premise.remedy->turn = turn + 1;
    if (premise.sort == Premise::Sort::Event)
      premise.text = fmt::format("The event '{}' does not happen from here on.", premise.name);
    if (premise.sort == Premise::Sort::Fact)
      premise.text = fmt::format("The fact {} starts as it was last reported.", premise.name);
  }
  if (was_midway) {
    premises.push_back({Premise::Sort::Reading,
                        "",
                        "The step that is under way starts again, without its answers so far.",
                        {},
                        {}});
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

}  // namespace

SharedRules rules_from_here(const Session& session, Viewer viewer, const Request& more,
                            uint64_t seed) {
  auto rules = unpack_rules(pack_rules(*session.rules()), more, session.rules()->accelerators());
  if (!rules->is_sound()) return rules;
  Session settled(session);
  while (settled.question()) settled.undo();
  ir::Standing standing = standing_of(settled, rules->program());
  // Facts that the players have reported for the set-up are not to be assumed over again.
  if (const int32_t attended = rules->program().attended;
      attended != ir::kNoId && standing.place == 0) {
    standing.slots[attended] = {
        std::ranges::count(settled.moves(), Move::Sort::Fact, &Move::sort) > 0 ? 1 : 0};
  }

  // Secrets go back to their starting values, since even dice that they use up could betray them.
  const std::vector<std::vector<bool>> hidden = find_hidden(*rules, viewer);
  for (size_t id = 0; id < hidden.size(); ++id) {
    for (size_t slot = 0; slot < hidden[id].size(); ++slot) {
      if (hidden[id][slot]) standing.slots[id][slot] = rules->program().variables[id].initial[slot];
    }
  }
  // What a measure has already recorded came from the whole game, so the whole game is traced.
  Resumption resumption{.withheld = find_influenced(rules->program(), hidden),
                        .seed_mask = unused_mask(session, seed)};
  if (rules->program().has_given && resumption.withheld.back().front() == 1) {
    throw Mistake(Code::SecretLeak, {},
                  "The condition of --given rests on a secret of another side.");
  }
  for (size_t at = 0; at < resumption.withheld.size(); ++at) {
    std::vector<int32_t>& past = standing.measured[at];
    for (size_t slot = 0; slot < past.size() && !resumption.withheld[at].empty(); ++slot) {
      if (resumption.withheld[at][slot / (past.size() / resumption.withheld[at].size())] == 1)
        past[slot] = ir::kNone;
    }
  }
  ir::Program program = ir::resumed(rules->program(), standing);
  for (size_t at = 0; at < resumption.withheld.size(); ++at) {
    if (std::ranges::count(resumption.withheld[at], 1) > 0)
      ir::blank_out(program, program.measures[at], resumption.withheld[at]);
  }
  ir::verify(program);

  const Game& game = settled.game();
  const std::string step = step_name(settled.program(), game.place(), game.side());
  resumption.from =
      settled.is_over() ? "the end of the game" : ir::describe_turn(program, game.turn());
  if (!settled.is_over() && !step.empty()) resumption.from += ", before " + step;
  if (viewer)
    resumption.from += ", as " + program.kinds[ir::kSideKind].entities[*viewer] + " knows it";
  resumption.digest =
      digest_of(fmt::format("{} {} {}", resumption.from, standing.slots, standing.measured));
  rules->resume(std::move(program),
                premises_from_here(rules->compilation().premises, session.game().turn(),
                                   session.question().has_value()),
                std::move(resumption));
  return rules;
}

}  // namespace muster
