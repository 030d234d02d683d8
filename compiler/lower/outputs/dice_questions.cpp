#include "compiler/lower/outputs/dice_questions.h"

#include <algorithm>
#include <set>

#include "compiler/lower/outputs/measures.h"
#include "compiler/lower/statements/naming.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/syntax/question.h"
#include "compiler/syntax/walk.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

/// A condition on other dice than those asked about would quietly change nothing.
std::vector<syntax::Name> dice_in_common(const Sources& sources, const Questions& questions) {
  std::vector<syntax::Name> common;
  if (questions.given.file < 0) return common;
  for (const syntax::Name& dice : syntax::dice_in(sources, questions.given)) {
    if (std::ranges::count(common, dice.text, &syntax::Name::text) > 0) continue;
    ptrdiff_t most = 0;
    for (const Span ask : questions.asks) {
      most = std::max(
          most, std::ranges::count(syntax::dice_in(sources, ask), dice.text, &syntax::Name::text));
    }
    if (most == 0) {
      throw Mistake(Code::BadOption, dice.span,
                    "No question rolls {}. A condition is about the same throw, so spell its dice "
                    "the same way.",
                    dice.text);
    }
    if (most > 1) {
      throw Mistake(Code::Ambiguous, dice.span,
                    "A question rolls {} more than once, so this could be either throw.",
                    dice.text);
    }
    common.push_back(dice);
  }
  return common;
}

void demand_only_dice(const Sources& sources, const syntax::Measure& written, Span text) {
  bool has_turns = written.timing != syntax::Measure::Timing::AtEnd;
  syntax::visit_expressions(written.value, [&](const syntax::Expr& part) {
    has_turns |= syntax::as_timed(part).has_value();
    const auto* owned = part.as<form::Of>();
    const bool names_owner = owned != nullptr && owned->owner.is<form::Word, form::Text>();
    if (names_owner && syntax::dice_in(sources, text).empty()) {
      throw Mistake(Code::UnknownName, part.span,
                    "No ruleset is named, so only dice can be asked about.");
    }
  });
  if (has_turns) {
    throw Mistake(Code::OutOfPlace, text,
                  "With no ruleset the dice are thrown once, and there are no turns to ask about.");
  }
}

void add_rolled_measure(Emitter& setup, const syntax::Expr& question, Span text) {
  Model& model = setup.model;
  const std::string name(model.sources.text(text));
  const Typed answer = lower(setup, question);
  const ir::Range range = setup.ir.range(answer.value);
  const int32_t variable = model.storage.add_variable(
      {.name = fmt::format("answer {}", model.program.measures.size() + 1),
       .range = range,
       .initial = {range.low}},
      text);
  setup.store(variable, answer.value);
  Emitter measure(model, "measure " + name, Purpose::Observation);
  add_measure(measure, {name}, {answer.type, measure.load(variable)}, question.span);
}

}  // namespace

void lower_dice_questions(Model& model, Steps& steps, const Questions& questions) {
  const std::vector<syntax::Name> common = dice_in_common(model.sources, questions);
  std::set<std::string> names;
  for (const syntax::Name& dice : common) names.insert(dice.text);
  std::vector<Span> texts = questions.asks;
  if (questions.given.file >= 0) texts.push_back(questions.given);
  syntax::Block lines;
  for (const Span text : texts) {
    syntax::Measure written = syntax::parse_question(model.sources, text, names);
    demand_only_dice(model.sources, written, text);
    if (text == questions.given) {
      const syntax::Expr yes{form::Truth{}, text, {"yes", text}};
      written.value = {form::And{yes, written.value}, text};
    }
    lines.emplace_back(form::Let{written.value}, text);
  }

  Emitter setup = steps.emitter_for(Steps::kSetup, Purpose::Rule);
  setup.rule = "the question";
  ir::copy_into(setup.ir, model.program.setup);
  for (const syntax::Name& dice : common) {
    const syntax::Expr rolled{form::Dice{}, dice.span, dice};
    lower_let(setup, {form::Let{rolled}, dice.span, dice}, lines);
  }
  for (const syntax::Statement& line : lines)
    add_rolled_measure(setup, line.parts<form::Let>().value, line.span);
  std::string name = model.program.setup.name;
  model.program.setup = setup.ir.finish();
  model.program.setup.name = std::move(name);
}

}  // namespace muster
