#include "compiler/compilation.h"

#include <algorithm>
#include <array>
#include <set>

#include "compiler/cell_changes.h"
#include "compiler/compose/compose.h"
#include "compiler/compose/lost_declarations.h"
#include "compiler/lower/outputs/expectations.h"
#include "compiler/lower/outputs/find_premises.h"
#include "compiler/lower/outputs/measures.h"
#include "compiler/lower/outputs/outlining.h"
#include "compiler/lower/outputs/queries.h"
#include "compiler/lower/outputs/questions.h"
#include "compiler/lower/outputs/starting_position.h"
#include "compiler/lower/outputs/warnings.h"
#include "compiler/lower/outputs/workload.h"
#include "compiler/lower/values/constants.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/effort.h"
#include "runtime/ir/verify.h"
#include "runtime/passes/unused_data.h"

namespace muster {
namespace {

/// What stands in for a ruleset when the questions are only about dice.
constexpr const char* kDiceRulesPath = "(dice).rules";
constexpr const char* kDiceRules = "muster 1\nruleset \"Dice\"\nplay 1 turn\n";

Questions questions_of(const Request& request, Sources& sources) {
  Questions questions{.roll_dice = request.ruleset == kDiceRulesPath,
                      .keep_own_measures = request.keeps_own_measures};
  std::set<std::string> asked;
  for (const std::string& ask : request.asks) {
    if (asked.insert(ask).second) questions.asks.push_back(sources.add("--ask", ask));
  }
  if (!request.given.empty()) questions.given = sources.add("--given", request.given);
  return questions;
}

std::optional<Diagnostic> why_unplayable(const Model& model) {
  std::vector<std::string> missing;
  if (model.kinds.need_sides && model.ruleset.all<syntax::Sides>().empty()) {
    missing.emplace_back("its sides, as in 'sides Red, Blue'");
  }
  if (model.ruleset.all<syntax::Play>().empty()) {
    missing.emplace_back("its length, as in 'play 6 turns'");
  }
  if (missing.empty()) return std::nullopt;
  const Span heading =
      model.ruleset.title.span.file < 0 ? model.ruleset.start : model.ruleset.title.span;
  return Mistake(Code::Unplayable, heading,
                 "To be played, this needs {}{}. Add that here, or in a scenario that extends it.",
                 missing.front(), missing.size() > 1 ? ", and " + missing.back() : "")
      .diagnostic;
}

void lower_ruleset(Model& model, const Request& request, const Questions& questions,
                   Compilation& compilation) {
  model.bears_leaks = request.bears_leaks;
  Schedule schedule(model);
  schedule.lower();
  lower_measures(model);
  lower_requirements(model);
  lower_queries(model, schedule.steps());
  if (request.test) lower_expectations(model, model.ruleset.tests.at(*request.test));
  compilation.briefings = read_briefings(model);
  compilation.policies = model.ruleset.names_of<syntax::Policy>();
  for (const syntax::Declaration& declaration : model.ruleset.declarations) {
    if (std::ranges::count(std::array{"rule", "action", "define", "assume"}, declaration.word()) >
        0) {
      compilation.rules.emplace_back(
          declaration.span, fmt::format("{} {}", declaration.word(), declaration.name.text));
    }
  }
  // A question may name any measure, so it is not blamed for one that could not be lowered.
  if (model.diagnostics.has_errors()) return;
  const std::vector<Deadline> deadlines = lower_questions(model, schedule.steps(), questions);
  if (model.diagnostics.has_errors()) return;

  demand_bearable_work(model);
  for (const Deadline& deadline : deadlines) warn_if_met_at_start(model, deadline);
  compilation.premises = find_premises(model, schedule);
  compilation.unplayable = why_unplayable(model);
  if (!request.test) warn_of_idle_parts(model, schedule);
  std::erase_if(model.program.steps,
                [](const ir::Step& step) { return step.assumed && step.function.code.empty(); });
  ir::remove_unused_data(model.program, false);
  ir::verify(model.program);
  // The stand-in sides of a system have no armies for its requirements to judge.
  if (!model.kinds.need_sides || !model.ruleset.all<syntax::Sides>().empty()) {
    check_starting_position(model);
  }
  if (model.diagnostics.has_errors()) return;
  compilation.outline = finish_outline(model);
  compilation.program = std::move(model.program);
}

void check_and_lower(Ruleset& ruleset, const Request& request, const Questions& questions,
                     const Sources& sources, Diagnostics& diagnostics, References& references,
                     Compilation& compilation) {
  try {
    diagnostics.attempt([&] {
      change_cells(ruleset, sources);
      compilation.adjustments = ruleset.adjustments;
      Model model(ruleset, sources, diagnostics, references, constant_evaluator());
      lower_ruleset(model, request, questions, compilation);
    });
  } catch (const ir::Budget::Spent& spent) {
    diagnostics.add(Mistake(Code::Limit, spent.span.file < 0 ? ruleset.start : spent.span,
                            "With each definition, action, event and trigger written out where it "
                            "is used, the rules come to more than {} parts.",
                            with_commas(limits::kParts)));
  } catch (const Abandoned& abandoned) {
    diagnostics.add(abandoned.diagnostic);
  }
}

void compose_and_check(const Request& request, Library& library, Diagnostics& diagnostics,
                       Compilation& compilation) {
  Ruleset ruleset = compose(request, library, diagnostics, compilation.references);
  const Questions questions = questions_of(request, library.sources());
  compilation.given = questions.given;
  compilation.changes = ruleset.changes;
  compilation.tests = ruleset.tests;
  compilation.symbols = symbols_of(ruleset.declarations);
  for (const Ruleset::Phase& phase : ruleset.phases) {
    compilation.symbols.push_back({phase.name.text, "phase", "", phase.name.span, phase.name.span});
  }
  const LostDeclarations losses(library.sources(), ruleset.lost);
  if (!diagnostics.has_errors()) {
    check_and_lower(ruleset, request, questions, library.sources(), diagnostics,
                    compilation.references, compilation);
  } else if (ruleset.is_checkable && !losses.is_total()) {
    Diagnostics later;
    Compilation unused{.given = compilation.given};
    check_and_lower(ruleset, request, questions, library.sources(), later, compilation.references,
                    unused);
    for (const Diagnostic& problem : later.sorted()) {
      if (problem.code != Code::Requirement && !losses.may_explain(problem, ruleset))
        diagnostics.add(problem);
    }
  }
}

}  // namespace

Compilation compile(const Request& request, Library& library) {
  if (request.ruleset.empty() && !request.asks.empty()) {
    Request of_dice = request;
    of_dice.ruleset = kDiceRulesPath;
    library.provide(kDiceRulesPath, kDiceRules);
    return compile(of_dice, library);
  }
  Compilation compilation;
  Diagnostics diagnostics;
  const syntax::ParsingEffort effort;
  try {
    compose_and_check(request, library, diagnostics, compilation);
  } catch (const Abandoned& abandoned) {
    diagnostics.add(abandoned.diagnostic);
  }
  compilation.diagnostics = diagnostics.sorted();
  return compilation;
}

}  // namespace muster
