#include "compiler/compilation.h"

#include <algorithm>
#include <array>

#include "compiler/compose/compose.h"
#include "compiler/compose/fallout.h"
#include "compiler/lower/expectations.h"
#include "compiler/lower/expressions.h"
#include "compiler/lower/measures.h"
#include "compiler/lower/outlining.h"
#include "compiler/lower/premises.h"
#include "compiler/lower/queries.h"
#include "compiler/lower/warnings.h"
#include "compiler/lower/workload.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/effort.h"
#include "runtime/interpreter/game.h"
#include "runtime/ir/verify.h"
#include "runtime/passes/unused_data.h"

namespace muster {
namespace {

/// Reports each requirement that the starting position breaks, at the roster line that breaks it.
class RequirementChecker final : public Host {
 public:
  explicit RequirementChecker(Model& model) : model_(&model) {}

  void check_all() {
    const auto is_requirement = [](const ir::Entry& entry) {
      return entry.role == ir::Entry::Role::Requirement;
    };
    if (std::ranges::none_of(model_->program.entries, is_requirement)) return;
    const Bytecode bytecode(model_->program);
    Game game(bytecode, {}, this);
    for (const ir::Entry& entry : model_->program.entries) {
      if (!is_requirement(entry)) continue;
      const Kind* kind = entry.subject == ir::kNoId ? nullptr : &model_->kinds[entry.subject];
      int32_t subjects = kind == nullptr ? 1 : static_cast<int32_t>(kind->lines.size());
      if (kind != nullptr && kind->made != ir::kNoId) subjects = kind->first_spare;
      for (int32_t subject = 0; subject < subjects && !model_->diagnostics.is_full(); ++subject) {
        line_ = kind == nullptr ? nullptr : kind->lines[subject];
        if (!game.call(entry.function, {&subject, 1})) {
          report(game.fault().span, game.fault().message);
        }
      }
    }
  }

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Program& program = model_->program;
    report(say.span, ir::describe(program, program.messages[say.subject], operands.subspan(1)));
  }

 private:
  void report(Span requirement, const std::string& message) {
    Diagnostic diagnostic{.code = Code::Requirement,
                          .span = line_ == nullptr ? requirement : line_->span,
                          .message = message};
    if (line_ != nullptr) diagnostic.notes = {{requirement, "The requirement is here."}};
    model_->diagnostics.add(diagnostic);
  }

  Model* model_;
  const syntax::Declaration* line_ = nullptr;
};

std::optional<Diagnostic> why_unplayable(const Model& model) {
  std::vector<std::string> missing;
  if (model.needs_sides && model.ruleset.all<syntax::Sides>().empty()) {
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

void lower_ruleset(Model& model, const Request& request, Compilation& compilation) {
  Schedule schedule(model);
  schedule.lower();
  lower_measures(model);
  lower_requirements(model);
  lower_queries(model, schedule);
  if (request.test) lower_expectations(model, model.ruleset.tests.at(*request.test));
  compilation.briefings = read_briefings(model);
  compilation.policies = model.names_of<syntax::Policy>();
  for (const syntax::Declaration& declaration : model.ruleset.declarations) {
    if (std::ranges::count(std::array{"rule", "action", "define", "assume"}, declaration.word()) >
        0) {
      compilation.rules.emplace_back(
          declaration.span, fmt::format("{} {}", declaration.word(), declaration.name.text));
    }
  }
  if (!request.given.empty()) {
    model.diagnostics.attempt([&] { lower_given(model, compilation.given); });
  }
  if (model.diagnostics.has_errors()) return;

  demand_bearable_work(model);
  compilation.premises = find_premises(model, schedule);
  compilation.unplayable = why_unplayable(model);
  if (!request.test) warn_of_idle_parts(model, schedule);
  std::erase_if(model.program.steps,
                [](const ir::Step& step) { return step.assumed && step.function.code.empty(); });
  ir::remove_unused_data(model.program, false);
  ir::verify(model.program);
  // The stand-in sides of a system have no armies for its requirements to judge.
  if (!model.needs_sides || !model.ruleset.all<syntax::Sides>().empty()) {
    RequirementChecker(model).check_all();
  }
  if (model.diagnostics.has_errors()) return;
  compilation.outline = finish_outline(model);
  compilation.program = std::move(model.program);
}

void check_and_lower(const Ruleset& ruleset, const Request& request, const Sources& sources,
                     Diagnostics& diagnostics, Compilation& compilation) {
  try {
    diagnostics.attempt([&] {
      Model model(ruleset, sources, diagnostics);
      lower_ruleset(model, request, compilation);
    });
  } catch (const ir::Budget::Spent& spent) {
    diagnostics.add(Mistake(Code::Limit, spent.span.file < 0 ? ruleset.start : spent.span,
                            "With each definition written out where it is used, the rules come "
                            "to more than {} parts.",
                            with_commas(limits::kParts)));
  } catch (const Abandoned& abandoned) {
    diagnostics.add(abandoned.diagnostic);
  }
}

void compose_and_check(const Request& request, Library& library, Diagnostics& diagnostics,
                       Compilation& compilation) {
  const Ruleset ruleset = compose(request, library, diagnostics);
  if (!request.given.empty()) compilation.given = library.sources().add("--given", request.given);
  compilation.changes = ruleset.changes;
  compilation.tests = ruleset.tests;
  compilation.symbols = symbols_of(ruleset.declarations);
  for (const Ruleset::Phase& phase : ruleset.phases) {
    compilation.symbols.push_back({phase.name.text, "phase", "", phase.name.span, phase.name.span});
  }
  const Fallout fallout(library.sources(), ruleset.lost);
  if (!diagnostics.has_errors()) {
    check_and_lower(ruleset, request, library.sources(), diagnostics, compilation);
  } else if (ruleset.is_checkable && !fallout.is_total()) {
    Diagnostics later;
    Compilation unused{.given = compilation.given};
    check_and_lower(ruleset, request, library.sources(), later, unused);
    for (const Diagnostic& problem : later.sorted()) {
      if (problem.code != Code::Requirement && !fallout.may_explain(problem, ruleset))
        diagnostics.add(problem);
    }
  }
}

}  // namespace

Compilation compile(const Request& request, Library& library) {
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

std::vector<Symbol> symbols_of(const std::vector<syntax::Declaration>& declarations) {
  std::vector<Symbol> symbols;
  for (const syntax::Declaration& declaration : declarations) {
    const auto add = [&](const syntax::Name& name, std::string_view sort,
                         const std::string& owner = "") {
      if (name)
        symbols.push_back({name.text, std::string(sort), owner, name.span, declaration.span});
    };
    const auto* field = declaration.as<syntax::Field>();
    const auto* entity = declaration.as<syntax::Entity>();
    if (const auto* sides = declaration.as<syntax::Sides>()) {
      for (const syntax::Name& side : sides->names) add(side, "side");
    } else if (const auto* phases = declaration.as<syntax::Phases>()) {
      for (const syntax::Name& phase : phases->names) add(phase, "phase");
    } else if (field != nullptr) {
      add(declaration.name, field->kind ? "field" : "track", field->kind.text);
      for (const syntax::Name& word : field->type.words) add(word, "word", declaration.name.text);
    } else {
      add(declaration.name, declaration.word(), entity == nullptr ? "" : entity->kind.text);
    }
    if (const auto* alias = declaration.as<syntax::TypeAlias>()) {
      for (const syntax::Name& word : alias->type.words) add(word, "word", declaration.name.text);
    }
  }
  return symbols;
}

}  // namespace muster
