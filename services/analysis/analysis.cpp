#include "services/analysis/analysis.h"

#include <map>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"
#include "runtime/passes/resume.h"
#include "services/analysis/drawing.h"
#include "services/play/journal.h"
#include "services/rules/outlook.h"

namespace muster {
namespace {

/// One message for each measure and cause, however many subjects they hold up.
std::vector<Diagnostic> explain_unsolved(const CompiledRules& rules, const Odds& odds,
                                         uint64_t most_states) {
  const ir::Program& program = rules.program();
  std::map<std::pair<int32_t, Span>, std::vector<std::string>> subjects;
  for (const Odds::Unsolved& left : odds.unsolved) {
    std::vector<std::string>& names = subjects[{left.measure, left.cause}];
    const int32_t kind =
        left.measure == ir::kNoId ? ir::kNoId : program.measures[left.measure].kind;
    if (kind != ir::kNoId) names.push_back(program.kinds[kind].entities[left.subject]);
  }
  std::vector<Diagnostic> messages;
  for (const auto& [key, names] : subjects) {
    const auto& [measure, cause] = key;
    // One such doubt is enough to qualify the results.
    if (measure == ir::kNoId && !messages.empty()) continue;
    std::string message = "A fault here cannot be ruled out";
    if (measure != ir::kNoId) {
      message = fmt::format(
          fmt::runtime(rules.request().asks.empty() ? "The measure {}" : "The question '{}'"),
          program.measures[measure].name);
      if (!names.empty()) {
        message += names.size() > 2
                       ? fmt::format(" of {} and {} others", names.front(), names.size() - 1)
                       : " of " + listed(names, "and");
      }
      message += " cannot be solved";
    }
    message += fmt::format(" within {} positions.", with_commas(most_states));
    if (const std::string rule = rule_at(rules, cause); !rule.empty() && measure != ir::kNoId) {
      message += fmt::format(" Its parts are tied together here, in '{}'.", rule);
    }
    messages.push_back({.code = Code::Unsolved, .span = cause, .message = message});
  }
  return messages;
}

class RefusalJournal final : public Journal {
 public:
  using Journal::Journal;

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const bool is_refusal =
        program().messages[say.subject].channel == ir::Message::Channel::Refused;
    if (is_refusal && size() <= limits::kDiagnostics) Journal::hear(say, operands);
  }
};

/// A batch keeps no messages, so the game is played again to hear what was refused.
std::vector<Diagnostic> explain_fault(const ir::Program& compiled, const Fault& fault,
                                      uint64_t seed) {
  const ir::Program program = ir::prepare_for_watching(compiled);
  const Bytecode bytecode(program);
  RefusalJournal journal(program);
  Game game(bytecode, {seed, fault.game}, &journal);
  journal.follow(game);
  game.play();
  return journal.refusals(fault);
}

template <class Figures>
Results results_of(const CompiledRules& rules, Figures&& figures) {
  Results results(rules, std::forward<Figures>(figures));
  if (rules.resumption().standing) results.premises = rules.resumption().premises;
  return results;
}

/// Throws `GameStopped`.
Simulation roll_games(const CompiledRules& rules, const Batch& batch) {
  const auto& standing = rules.resumption().standing;
  Simulation simulation = standing ? rules.outlook().batches().simulate(*standing, batch)
                                   : rules.simulator().simulate(batch);
  if (const auto& fault = simulation.fault) {
    throw GameStopped(
        rules.shared_sources(),
        in_game(rules.program(), explain_fault(program_to_play(rules), *fault, batch.first.seed),
                *fault, batch.first.seed ^ rules.resumption().seed_mask),
        fault->game);
  }
  return simulation;
}

}  // namespace

ir::Program program_to_play(const CompiledRules& rules) {
  const auto& standing = rules.resumption().standing;
  return standing ? ir::resumed(rules.program(), *standing) : rules.program();
}

std::string rule_at(const CompiledRules& rules, Span place) {
  for (const auto& [span, name] : rules.compilation().rules) {
    if (span.file == place.file && span.begin <= place.begin && place.end <= span.end) return name;
  }
  return "";
}

Stopped in_some_games(const CompiledRules& rules, const Fault& fault) {
  return {
      rules.shared_sources(),
      {{.span = fault.span,
        .message = fmt::format("In some games, in {}: {}",
                               ir::describe_turn(rules.program(), fault.turn), fault.message)}}};
}

std::vector<Diagnostic> in_game(const ir::Program& program, std::vector<Diagnostic> reasons,
                                const Fault& fault, uint64_t seed) {
  for (Diagnostic& reason : reasons) {
    reason.message = fmt::format("In game {} of seed {}, {} {}: {}", fault.game, seed,
                                 fault.turn == 0 ? "during" : "on",
                                 ir::describe_turn(program, fault.turn), reason.message);
  }
  return reasons;
}

std::optional<Results> simulate_rules(const CompiledRules& rules, Batch batch) {
  batch.first.seed ^= rules.resumption().seed_mask;
  std::optional<Simulation> simulation =
      batch.drawn == Drawn::Outcomes ? draw_outcomes(rules, batch) : roll_games(rules, batch);
  if (!simulation || simulation->games == 0) return std::nullopt;
  Results results = results_of(rules, std::move(*simulation));
  results.interrupted = results.games < batch.games;
  return results;
}

Results simulate_to_the_end(const CompiledRules& rules, Batch batch, const Progress& progress) {
  bool goes_on = true;
  if (progress)
    batch.progress = [&](uint64_t done, uint64_t total) { return goes_on = progress(done, total); };
  std::optional<Results> results = simulate_rules(rules, batch);
  if (!results || !goes_on) throw Cancelled();
  return std::move(*results);
}

Solution solve_rules(const CompiledRules& rules, const SolverOptions& options) {
  rules.demand_playable();
  const Odds odds = solve(program_to_play(rules), options);
  if (odds.fault) throw in_some_games(rules, *odds.fault);
  if (odds.given && (odds.given->fraction ? *odds.given->fraction == 0 : odds.given->value == 0)) {
    throw Stopped(rules.shared_sources(),
                  {{.code = Code::BadOption,
                    .span = rules.compilation().given,
                    .message = "This condition is impossible: no game meets it."}});
  }
  return {results_of(rules, odds), explain_unsolved(rules, odds, options.most_states)};
}

}  // namespace muster
