#include "compiler/lower/expectations.h"

#include <algorithm>

#include "compiler/lower/expressions.h"
#include "compiler/lower/measures.h"
#include "compiler/lower/statements.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Expr;
using Role = ir::Entry::Role;
using Base = Type::Base;

/// The measure that an expression such as `arrival of Guards` names, with its subject.
std::optional<std::pair<int32_t, int32_t>> named_measure(Model& model, const Expr& expr) {
  const Expr& name = expr.kind == Expr::Kind::Of ? expr[0] : expr;
  const auto& measures = model.program.measures;
  const auto found = std::ranges::find(measures, name.name.text, &ir::Measure::name);
  if (name.kind != Expr::Kind::Name || found == measures.end() ||
      found->timing == ir::Measure::Timing::EachTurn) {
    return std::nullopt;
  }
  if ((found->kind == ir::kNoId) == (expr.kind == Expr::Kind::Of)) return std::nullopt;
  const auto number = static_cast<int32_t>(found - measures.begin());
  if (found->kind == ir::kNoId) return std::pair(number, 0);
  const Type subject = model.vocabulary.entity_type(found->kind);
  return std::pair(number, model.constant(expr[1], &subject).value);
}

/// Either one of the ruleset's measures is asked about, or the expression becomes a measure.
void lower_odds_expectation(Model& model, const syntax::Test::Expectation& expectation) {
  const bool is_chance = expectation.kind == syntax::Test::Expectation::Kind::Chance;
  if (expectation.phase) {
    throw Mistake(Code::OutOfPlace, expectation.phase.span,
                  "Odds are taken after a whole turn, or when the game is over.");
  }
  Expr asked = expectation.condition;
  const bool compares =
      is_chance && (asked.kind == Expr::Kind::Compare || asked.kind == Expr::Kind::Between);
  Expr& measured = compares ? asked.operands.front() : asked;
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
  measured = {Expr::Kind::Name, measured.span, {"the value", measured.span}};
  Value result = value.value;
  if (is_chance) {
    // What never happens is not at most anything, and is no fault to ask about.
    const bool can_be_none = asked.kind == Expr::Kind::Compare && asked.name.text == "is";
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
      const int32_t kind = requirement.kind ? model.kind(requirement.kind) : ir::kNoId;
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
      // A failure says what each thing that was compared turned out to be.
      const std::function<void(const Expr&)> show = [&](const Expr& expr) {
        if (expr.kind == Expr::Kind::And || expr.kind == Expr::Kind::Not) {
          std::ranges::for_each(expr.operands, show);
        }
        if (expr.kind != Expr::Kind::Compare && expr.kind != Expr::Kind::Between &&
            expr.kind != Expr::Kind::Holds) {
          return;
        }
        Expr text{Expr::Kind::Text,
                  expr.span,
                  {},
                  {{Expr::Kind::Prose,
                    expr.span,
                    {std::string(model.sources.text(expr[0].span)) + " is ", {}}},
                   expr[0]}};
        emitter.say(ir::Message::Channel::Refused, emitter.ir.constant(ir::kUmpireOnly),
                    lower_message(emitter, text), expr.span);
      };
      emitter.ir.when(emitter.ir.negate(holds), [&] { show(expectation.condition); });
      model.program.entries.push_back({Role::Expectation, "", emitter.finish({holds})});
    });
  }
}

}  // namespace muster
