#include "compiler/lower/outputs/dice_questions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "compiler/lower/outputs/asked_throws.h"
#include "compiler/lower/outputs/measures.h"
#include "compiler/lower/statements/naming.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/source/text.h"
#include "compiler/syntax/question.h"
#include "compiler/syntax/walk.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

/// A question or the condition.
struct DiceText {
  Span span;
  syntax::Expr value;
  std::vector<AskedThrow> throws;
};

/// The name of each throw of the condition, by its key.
using SharedThrows = std::map<std::string, std::string>;

bool is_inside_shared(const AskedThrow& thrown, const SharedThrows& shared) {
  return std::ranges::any_of(thrown.within,
                             [&](const std::string& key) { return shared.contains(key); });
}

/// Throws `Mistake` if the question has more than one throw that the condition's could be.
bool has_throw(const Sources& sources, const DiceText& ask, const AskedThrow& wanted,
               const SharedThrows& shared) {
  const Span place = wanted.expr.span;
  int32_t count = 0;
  for (const AskedThrow& own : ask.throws) {
    if (!shared.contains(own.key) && std::ranges::count(own.steps, wanted.key) > 0) {
      throw Mistake(Code::Ambiguous, place,
                    "A question has '{}', so this could be the dice as they first fall or as they "
                    "end up. Spell the whole throw the same way in both.",
                    sources.text(own.expr.span));
    }
    if (own.key != wanted.key || (own.is_repeated && is_inside_shared(own, shared))) continue;
    count += own.is_repeated ? 2 : 1;
  }
  if (count > 1) {
    throw Mistake(Code::Ambiguous, place,
                  "A question rolls {} more than once, so this could be either throw. Write a "
                  "ruleset that names each throw with 'let'.",
                  sources.text(place));
  }
  return count == 1;
}

void demand_one_throw(const Sources& sources, const AskedThrow& thrown,
                      std::span<const AskedThrow> earlier) {
  const auto is_its_twin = [&](const AskedThrow& other) {
    return other.key == thrown.key && other.clause == thrown.clause && !other.is_repeated &&
           other.within.empty() && thrown.within.empty();
  };
  if (thrown.is_repeated || std::ranges::any_of(earlier, is_its_twin)) {
    throw Mistake(Code::Ambiguous, thrown.expr.span,
                  "The condition rolls {} more than once, so a question could mean either throw. "
                  "Write a ruleset that names each throw with 'let'.",
                  sources.text(thrown.expr.span));
  }
}

/// A condition on other dice than those asked about would quietly change nothing.
SharedThrows throws_in_common(const Sources& sources, std::span<const DiceText> asks,
                              const DiceText& given) {
  SharedThrows shared;
  for (const AskedThrow& thrown : given.throws) {
    if (!thrown.is_repeated) shared.emplace(thrown.key, fmt::format("throw {}", shared.size() + 1));
  }
  for (size_t at = 0; at < given.throws.size(); ++at) {
    const AskedThrow& thrown = given.throws[at];
    if (thrown.is_repeated && is_inside_shared(thrown, shared)) continue;
    demand_one_throw(sources, thrown, std::span(given.throws).first(at));
    bool is_asked = false;
    for (const DiceText& ask : asks) is_asked |= has_throw(sources, ask, thrown, shared);
    if (!is_asked) {
      throw Mistake(Code::BadOption, thrown.expr.span,
                    "No question rolls {}. A condition is about the same throw, so spell all of "
                    "it the same way.",
                    sources.text(thrown.expr.span));
    }
  }
  return shared;
}

/// Adds the 7 and the 11 of `2d6 is 7 or 2d6 is 11`, and returns whether that is all it says.
bool add_alternatives(const Sources& sources, const syntax::Expr& test, const DiceText& ask,
                      const std::string& key, std::vector<std::string>& values) {
  if (const auto* either = test.as<form::Or>()) {
    return add_alternatives(sources, either->left, ask, key, values) &&
           add_alternatives(sources, either->right, ask, key, values);
  }
  const auto* comparison = test.as<form::Compare>();
  if (comparison == nullptr || test.name.text != "is" || !comparison->right.is<form::Number>())
    return false;
  values.emplace_back(sources.text(comparison->right.span));
  return std::ranges::any_of(ask.throws, [&](const AskedThrow& thrown) {
    return thrown.key == key && thrown.expr.span == comparison->left.span;
  });
}

void warn_of_second_throw(Model& model, const DiceText& ask) {
  std::map<std::string, int32_t> clauses;
  for (const AskedThrow& thrown : ask.throws) {
    if (clauses.emplace(thrown.key, thrown.clause).first->second == thrown.clause) continue;
    const std::string_view dice = model.sources.text(thrown.expr.span);
    std::vector<std::string> values;
    const std::string once = add_alternatives(model.sources, ask.value, ask, thrown.key, values)
                                 ? fmt::format("'{} is one of ({})'", dice, fmt::join(values, ", "))
                                 : "it once, as in '2d6 is one of (7, 11)' or '2d6 is 5 to 9'";
    model.diagnostics.warn(
        Code::Ambiguous, thrown.expr.span,
        fmt::format("This rolls {} again, as a separate throw. For one throw, write {}.", dice,
                    once));
    return;
  }
}

void warn_if_untouched(Model& model, const DiceText& ask, const SharedThrows& shared) {
  const auto is_shared = [&](const AskedThrow& thrown) { return shared.contains(thrown.key); };
  if (shared.empty() || ask.throws.empty() || std::ranges::any_of(ask.throws, is_shared)) return;
  model.diagnostics.warn(Code::Ambiguous, ask.span,
                         "This has no throw of the condition's, which makes no difference to it.");
}

DiceText read_dice_text(const Model& model, Span text) {
  const syntax::Measure written = syntax::parse_question(model.sources, text);
  DiceText read{text, written.value, throws_in(model, written.value)};
  bool has_turns = written.timing != syntax::Measure::Timing::AtEnd;
  syntax::visit_expressions(written.value, [&](const syntax::Expr& part) {
    has_turns |= syntax::as_timed(part).has_value();
    const auto* owned = part.as<form::Of>();
    const bool names_owner = owned != nullptr && owned->owner.is<form::Word, form::Text>();
    if (names_owner && read.throws.empty()) {
      throw Mistake(Code::UnknownName, part.span,
                    "No ruleset is named, so only dice can be asked about.");
    }
  });
  if (has_turns) {
    throw Mistake(Code::OutOfPlace, text,
                  "With no ruleset the dice are thrown once, and there are no turns to ask about.");
  }
  return read;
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
  std::vector<DiceText> asks;
  asks.reserve(questions.asks.size());
  for (const Span text : questions.asks) asks.push_back(read_dice_text(model, text));
  const DiceText given =
      questions.given.file < 0 ? DiceText{} : read_dice_text(model, questions.given);
  const SharedThrows shared = throws_in_common(model.sources, asks, given);

  // The shared throws come first, and then the lines that read them.
  syntax::Block lines;
  SharedThrows unmade = shared;
  for (const AskedThrow& thrown : given.throws) {
    if (thrown.is_repeated || unmade.erase(thrown.key) == 0) continue;
    lines.emplace_back(form::Let{with_throws_named(model, thrown.expr, shared, true)},
                       thrown.expr.span, syntax::Name{shared.at(thrown.key), thrown.expr.span});
  }
  for (const DiceText& ask : asks) {
    warn_of_second_throw(model, ask);
    warn_if_untouched(model, ask, shared);
    lines.emplace_back(form::Let{with_throws_named(model, ask.value, shared)}, ask.span);
  }
  if (given.value) {
    const syntax::Expr yes{form::Truth{}, given.span, {"yes", given.span}};
    const form::And condition{yes, with_throws_named(model, given.value, shared)};
    lines.emplace_back(form::Let{{condition, given.span}}, given.span);
  }

  Emitter setup = steps.emitter_for(Steps::kSetup, Purpose::Rule);
  setup.rule = "the question";
  ir::copy_into(setup.ir, model.program.setup);
  for (size_t at = 0; at < shared.size(); ++at)
    lower_let(setup, lines[at], std::span(lines).subspan(at + 1));
  for (const syntax::Statement& line : std::span(lines).subspan(shared.size()))
    add_rolled_measure(setup, line.parts<form::Let>().value, line.span);
  std::string name = model.program.setup.name;
  model.program.setup = setup.ir.finish();
  model.program.setup.name = std::move(name);
}

}  // namespace muster
