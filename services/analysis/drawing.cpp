#include "services/analysis/drawing.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <ranges>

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

/// Such as "'arrival' of Guards", or "the 25 results of 'arrival'".
std::string name_results(const ir::Program& program, const Undrawable& refusal) {
  constexpr size_t kMostNamed = 4;
  std::map<int32_t, std::vector<int32_t>> subjects;
  for (const auto& [measure, subject] : refusal.results) subjects[measure].push_back(subject);
  std::vector<std::string> names;
  for (const auto& [number, some] : subjects) {
    const ir::Measure& measure = program.measures[number];
    std::string& name = names.emplace_back("'" + measure.name + "'");
    if (some.size() > 1) {
      name = fmt::format("{} results of {}", with_commas(some.size()), name);
    } else if (measure.kind != ir::kNoId) {
      name += " of " + program.kinds[measure.kind].entities[some.front()];
    }
  }
  if (names.size() > kMostNamed) {
    names.resize(kMostNamed);
    names.back() = fmt::format("{} other measures", subjects.size() + 1 - kMostNamed);
  }
  return listed(names, "and");
}

std::string describe_tie(const CompiledRules& rules, const Undrawable::Tie& tie) {
  // In the order of `Tie::Sort`.
  constexpr std::array kTies{
      "one pick or deck serves more than one {}", "what becomes of one {} depends on another",
      "one value depends on more than one {}", "more than one {} depends on the same value",
      "one roll serves more than one {}"};
  const std::string rule = rule_at(rules, tie.span);
  return fmt::format("Here{} {}.", rule.empty() ? "," : ", in '" + rule + "',",
                     fmt::format(fmt::runtime(kTies.at(static_cast<size_t>(tie.sort))),
                                 rules.program().kinds[tie.kind].name));
}

/// The measures before `first_wanted` are there only because questions are tied to them.
Diagnostic explain_large_part(const CompiledRules& rules, const Undrawable& refusal,
                              size_t first_wanted, uint64_t most_states) {
  const ir::Program& program = rules.program();
  const auto has_any = [&](const auto& test) {
    return std::ranges::any_of(std::views::keys(refusal.results), test);
  };
  std::string message = "These rules do not split into parts that are small enough to solve. ";
  if (refusal.tie) message += describe_tie(rules, *refusal.tie) + " ";
  if (refusal.reason == Undrawable::Reason::MuchShared) {
    message += fmt::format("What they share can go more than {} ways in a game. ",
                           with_commas(outcomes::kMostCourses));
  }
  message += fmt::format(
      "{} {} takes more than {} positions.", refusal.tie ? "So one part holds" : "One part holds",
      name_results(program, refusal) + ", and solving it", with_commas(most_states));
  if (has_any([&](int32_t measure) {
        return program.measures[measure].timing == ir::Measure::Timing::EachTurn;
      })) {
    message +=
        " With 'each turn', every run of values is an outcome, so a single turn takes far fewer.";
  }
  if (has_any([&](int32_t measure) { return std::cmp_less(measure, first_wanted); })) {
    message += " A question is drawn with the measures that it is tied to.";
  }
  return {.span = refusal.tie ? refusal.tie->span : Span{}, .message = message};
}

Diagnostic explain_refusal(const CompiledRules& rules, const Undrawable& refusal,
                           size_t first_wanted, uint64_t most_states) {
  Diagnostic reason;
  if (refusal.reason == Undrawable::Reason::TooLong) {
    reason.message = "These rules are too long to be split into parts.";
  } else if (refusal.reason == Undrawable::Reason::MayFault) {
    reason.span = refusal.fault.span;
    reason.message = fmt::format(
        "A fault here cannot be ruled out within {} positions, and a game that is drawn but not "
        "played would not show it.",
        with_commas(most_states));
  } else {
    reason = explain_large_part(rules, refusal, first_wanted, most_states);
  }
  reason.code = Code::Unsolved;
  reason.message += " Use the method 'rolls', which is the default and can play any rules.";
  return reason;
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
    if (refusal.reason == Undrawable::Reason::Faults) {
      std::vector<Diagnostic> reasons = in_some_games(*rules, refusal.fault).reasons;
      if (hidden > 0) {
        reasons.front().message +=
            " The method 'outcomes' draws a question with the ruleset's own measures, so their "
            "faults stop it too.";
      }
      throw Stopped(rules->shared_sources(), std::move(reasons));
    }
    throw JobFailure(rules->shared_sources(),
                     {explain_refusal(*rules, refusal, hidden, most_states)});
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
    const std::string message = fault->message +
                                " That game was drawn as outcomes. To find one that 'muster run' "
                                "can show, use the method 'rolls'.";
    throw Stopped(rules_to_draw(rules)->shared_sources(),
                  in_game(rules.program(), {{.span = fault->span, .message = message}}, *fault,
                          batch.first.seed ^ rules.resumption().seed_mask));
  }
  return simulation;
}

}  // namespace muster
