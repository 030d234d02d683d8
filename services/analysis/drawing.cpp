#include "services/analysis/drawing.h"

#include <chrono>

#include "compiler/source/text.h"
#include "runtime/outcomes/outcome_tables.h"
#include "services/analysis/analysis.h"

namespace muster {
namespace {

/// The rules whose games are drawn. Questions take the place of a ruleset's measures, but a game is
/// to be the same whatever is asked of it, and so these have both.
SharedRules rules_to_draw(const CompiledRules& rules) {
  Request request = rules.request();
  if (request.asks.empty() || request.ruleset.empty() || rules.resumption().standing) {
    return std::make_shared<CompiledRules>(rules, rules.resumption());
  }
  request.keeps_own_measures = true;
  SharedRules with_both = rules.with(std::move(request));
  with_both->demand_sound();
  return with_both;
}

/// Such as "arrival of Guards and 24 other results".
std::string name_results(const ir::Program& program, const Undrawable& refusal, size_t own) {
  std::vector<std::string> names;
  for (const auto& [number, subject] : refusal.results) {
    const ir::Measure& measure = program.measures[number];
    std::string name = std::cmp_less(number, own) ? measure.name : "'" + measure.name + "'";
    if (measure.kind != ir::kNoId) name += " of " + program.kinds[measure.kind].entities[subject];
    if (refusal.results.size() > 2) {
      return fmt::format("{} and {} other results", name, with_commas(refusal.results.size() - 1));
    }
    names.push_back(std::move(name));
  }
  return listed(names, "and");
}

std::string why_undrawable(const CompiledRules& rules, const Undrawable& refusal, size_t own,
                           uint64_t most_states) {
  using Reason = Undrawable::Reason;
  const std::string limit = with_commas(most_states);
  if (refusal.reason == Reason::TooLong) return "These rules are too long to be split into parts.";
  if (refusal.reason == Reason::MayFault) {
    return fmt::format(
        "A fault here cannot be ruled out within {} positions, and a game that is not played would "
        "not show it.",
        limit);
  }
  const std::string results = name_results(rules.program(), refusal, own);
  if (refusal.cause.file < 0) {
    return fmt::format("There are too many outcomes of {} to be solved{} within {} positions.",
                       results, refusal.results.size() > 1 ? " together" : "", limit);
  }
  const std::string rule = rule_at(rules, refusal.cause);
  const std::string place = rule.empty() ? "here" : fmt::format("here, in '{}'", rule);
  if (refusal.reason == Reason::MuchShared) {
    return fmt::format(
        "These rules do not split: what lies behind {} is shared {}, and can go more than {} ways "
        "in a game.",
        results, place, with_commas(outcomes::kMostCourses));
  }
  return fmt::format(
      "These rules do not split: what lies behind {} is tied together {}, and cannot be solved as "
      "one part within {} positions.",
      results, place, limit);
}

std::shared_ptr<const OutcomeTables> make_tables(const CompiledRules& asked, const Batch& batch) {
  const SharedRules rules = rules_to_draw(asked);
  const size_t results = rules->program().result_count();
  const size_t hidden = results - asked.program().result_count();
  const bool is_all_asked = !asked.request().asks.empty() && !asked.resumption().standing;
  const OutcomeTables::Measures measures{is_all_asked ? hidden : results, hidden};

  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval(kProgressMilliseconds);
  auto next_report = Clock::now() + kInterval;
  const auto pulse = [&] {
    if (!batch.progress || Clock::now() < next_report) return;
    if (!batch.progress(0, batch.games)) throw Cancelled();
    next_report = Clock::now() + kInterval;
  };
  const uint64_t most_states = SolverOptions{}.most_states;
  try {
    return std::make_shared<OutcomeTables>(program_to_play(*rules), measures, most_states, pulse);
  } catch (const Undrawable& refusal) {
    if (refusal.reason == Undrawable::Reason::Faults) throw in_some_games(*rules, refusal.fault);
    const size_t named = asked.request().asks.empty() ? results : hidden;
    throw JobFailure(rules->shared_sources(),
                     {{.code = Code::Unsolved,
                       .span = refusal.cause,
                       .message = why_undrawable(*rules, refusal, named, most_states) +
                                  " The method 'rolls' can simulate any rules."}});
  }
}

}  // namespace

std::optional<Simulation> draw_outcomes(const CompiledRules& rules, const Batch& batch) {
  std::shared_ptr<const OutcomeTables> tables;
  try {
    tables = rules.outcome_tables([&] { return make_tables(rules, batch); });
  } catch (const Cancelled&) {
    return std::nullopt;
  }
  Simulation simulation = tables->simulate(batch, rules.accelerators());
  if (const std::optional<Fault>& fault = simulation.fault) {
    throw Stopped(rules_to_draw(rules)->shared_sources(),
                  in_game(rules.program(), {{.span = fault->span, .message = fault->message}},
                          *fault, batch.first.seed ^ rules.resumption().seed_mask));
  }
  return simulation;
}

}  // namespace muster
