#include "compiler/lower/outputs/expectations.h"

#include <algorithm>

#include "compiler/lower/outputs/measures.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/messages.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Expr;
using Role = ir::Entry::Role;
using Base = Type::Base;

/// The measure that an expression such as `arrival of Guards` names, with its subject.
std::optional<std::pair<int32_t, int32_t>> named_measure(Model& model, const Expr& expr) {
  const auto* owned = expr.as<form::Of>();
  const Expr& name = owned == nullptr ? expr : owned->kind;
  const auto& measures = model.program.measures;
  const auto fits = [&](const ir::Measure& measure) {
    return measure.name == name.name.text && measure.timing != ir::Measure::Timing::EachTurn &&
           (measure.kind == ir::kNoId) == (owned == nullptr);
  };
  auto found = std::ranges::find_if(measures, fits);
  if (!name.is<form::Word>() || found == measures.end()) return std::nullopt;
  if (owned != nullptr && std::ranges::count_if(measures, fits) > 1) {
    const Expr& owner = owned->owner;
    const syntax::Name subject{owner.is<form::Text>()
                                   ? owner.parts<form::Text>().pieces.front().name.text
                                   : owner.name.text,
                               owner.span};
    const auto own = std::find_if(found, measures.end(), [&](const ir::Measure& measure) {
      return fits(measure) && model.vocabulary.find_entity(measure.kind, subject);
    });
    if (own != measures.end()) found = own;
  }
  for (const auto& [declaration, measure] : model.ruleset.all<syntax::Measure>()) {
    if (declaration->name.text == name.name.text)
      model.references.note(name.span, declaration->name.span);
  }
  const auto number = static_cast<int32_t>(found - measures.begin());
  if (owned == nullptr) return std::pair(number, 0);
  const Type subject = model.vocabulary.entity_type(found->kind);
  return std::pair(number, model.constant(owned->owner, &subject).value);
}

/// What a comparison is about, or null for any other expression.
const Expr* compared_in(const Expr& expr) {
  if (const auto* comparison = expr.as<form::Compare>()) return &comparison->left;
  if (const auto* range = expr.as<form::Between>()) return &range->value;
  return nullptr;
}

/// The same comparison, of another value.
Expr comparing(const Expr& comparison, const Expr& value) {
  if (const auto* range = comparison.as<form::Between>())
    return {form::Between{value, range->low, range->high}, comparison.span};
  return {form::Compare{value, comparison.parts<form::Compare>().right}, comparison.span,
          comparison.name};
}

/// Says what each thing that was compared turned out to be.
void show_compared(Emitter& emitter, const Expr& expr) {
  if (const auto* both = expr.as<form::And>()) {
    show_compared(emitter, both->left);
    show_compared(emitter, both->right);
  }
  if (const auto* negation = expr.as<form::Not>()) show_compared(emitter, negation->condition);
  const Expr* value = expr.is<form::Holds>() ? &expr.parts<form::Holds>().pile : compared_in(expr);
  if (value == nullptr ||
      !emitter.unless_refused<NotOneValue>([&] { return lower(emitter, *value); }))
    return;
  const Expr words{form::Prose{},
                   expr.span,
                   {std::string(emitter.model.sources.text(value->span)) + " is ", {}}};
  emitter.say(ir::Message::Channel::Refused, emitter.ir.constant(ir::kUmpireOnly),
              lower_message(emitter, {form::Text{{words, *value}}, expr.span}), expr.span);
}

/// Either one of the ruleset's measures is asked about, or the expression becomes a measure.
void lower_odds_expectation(Model& model, const syntax::Test::Expectation& expectation) {
  const bool is_chance = expectation.kind == syntax::Test::Expectation::Kind::Chance;
  if (expectation.phase) {
    throw Mistake(Code::OutOfPlace, expectation.phase.span,
                  "Odds are taken after a whole turn, or when the game is over.");
  }
  const Expr& whole = expectation.condition;
  const Expr* compared = is_chance ? compared_in(whole) : nullptr;
  // A word such as `routed` may describe what is before it, and that takes the whole game to judge.
  const bool is_word_test = compared != nullptr && whole.name.text == "is" &&
                            whole.is<form::Compare>() &&
                            whole.parts<form::Compare>().right.is<form::Word>();
  if (is_word_test && (expectation.turn || !named_measure(model, *compared))) compared = nullptr;
  const Expr& measured = compared == nullptr ? whole : *compared;
  auto measure = expectation.turn ? std::nullopt : named_measure(model, measured);
  if (!measure) {
    const auto timing =
        expectation.turn ? syntax::Measure::Timing::EachTurn : syntax::Measure::Timing::AtEnd;
    lower_measure(model,
                  {{fmt::format("expectation {}", model.program.measures.size()), expectation.span},
                   expectation.span,
                   syntax::Measure{timing, {}, measured}});
    measure = {static_cast<int32_t>(model.program.measures.size()) - 1, 0};
  }
  const Type type = model.outline.measures[measure->first];
  if (!is_chance && type.base != Base::Number) {
    throw Mistake(Code::WrongType, measured.span, "Only a number has a mean.");
  }

  Emitter emitter(model, "expectation", Purpose::Constant);
  const Typed value = emitter.parameter(0, type);
  emitter.scope = emitter.scope.with({.name = "the value", .typed = value});
  const Expr stand_in = syntax::word({"the value", measured.span});
  const Expr asked = compared == nullptr ? stand_in : comparing(whole, stand_in);
  Value result = value.value;
  if (is_chance) {
    // What never happens is not at most anything, and is no fault to ask about.
    const bool can_be_none = asked.is<form::Compare>() && asked.name.text == "is";
    const Value comparable = can_be_none
                                 ? emitter.ir.constant(1)
                                 : emitter.ir.negate(emitter.ir.equals(value.value, ir::kNone));
    result = emitter.ir.apply(
        ir::Op::And,
        {comparable, emitter.guarded(comparable, [&] { return lower_condition(emitter, asked); })});
  }
  model.program.entries.push_back(
      {Role::Expectation, "", emitter.finish({result}), measure->first, measure->second});
}

}  // namespace

void lower_requirements(Model& model) {
  for (const auto& entry : model.ruleset.all<syntax::Requirement>()) {
    const syntax::Requirement& requirement = *entry.second;
    const syntax::Name& name = entry.first->name;
    if (requirement.phase) continue;
    model.diagnostics.attempt([&] {
      Emitter emitter(model, "require " + name.text, Purpose::Observation);
      const int32_t kind = requirement.kind ? model.kinds.id_of(requirement.kind) : ir::kNoId;
      if (requirement.kind) {
        emitter.scope =
            emitter.scope.about(emitter.parameter(0, model.vocabulary.entity_type(kind)));
      }
      const Value holds =
          refuse_unless(emitter, requirement.condition, requirement.message, name.span);
      model.program.entries.push_back(
          {Role::Requirement, name.text, emitter.finish({holds}), ir::kNoId, kind});
    });
  }
}

void lower_expectations(Model& model, const syntax::Test& test) {
  for (const syntax::Test::Expectation& expectation : test.expectations) {
    if (!expectation.condition) continue;
    model.diagnostics.attempt([&] {
      if (expectation.figure) {
        lower_odds_expectation(model, expectation);
        return;
      }
      Emitter emitter(model, "expectation", Purpose::Observation);
      emitter.observer = "An expectation";
      const Value holds = lower_condition(emitter, expectation.condition);
      emitter.ir.when(emitter.ir.negate(holds),
                      [&] { show_compared(emitter, expectation.condition); });
      model.program.entries.push_back({Role::Expectation, "", emitter.finish({holds})});
    });
  }
}

}  // namespace muster
