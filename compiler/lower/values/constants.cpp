#include "compiler/lower/values/constants.h"

#include <array>
#include <functional>

#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

using syntax::Expr;

/// Its function takes an entity of the kind, if there is one.
Emitter emitter_about(Model& model, int32_t kind) {
  Emitter emitter(model, "constant", Purpose::Constant);
  if (kind != ir::kNoId)
    emitter.scope = emitter.scope.about(emitter.parameter(0, model.vocabulary.entity_type(kind)));
  return emitter;
}

class ConstantEvaluator final : public Evaluator {
 public:
  Constant constant(Model& model, const Expr& expr, const Type* wanted,
                    std::string_view what) const override {
    if (expr.is<form::Cell>() && wanted != nullptr) {
      return {*wanted, read_value(model.vocabulary, expr.name, *wanted, what)};
    }
    Emitter emitter(model, "constant", Purpose::Constant);
    const Typed result =
        wanted == nullptr ? lower(emitter, expr) : lower_as(emitter, expr, *wanted, what);
    return {wanted == nullptr ? result.type : *wanted,
            emitter.demand_known(result.value, expr.span)};
  }

  std::function<int32_t(int32_t)> per_entity(Model& model, int32_t of, const Expr& expr,
                                             const Type& type,
                                             const std::string& what) const override {
    Emitter emitter = emitter_about(model, of);
    const ir::Value result = lower_as(emitter, expr, type, what).value;
    if (emitter.ir.known(result)) {
      return [value = emitter.demand_known(result, expr.span)](int32_t) { return value; };
    }
    return [&model, span = expr.span, function = emitter.ir.finish(result)](int32_t entity) {
      Emitter one(model, "constant", Purpose::Constant);
      return one.demand_known(ir::copy_into(one.ir, function, std::array{one.ir.constant(entity)}),
                              span);
    };
  }

  Type type_for_entity(Model& model, int32_t of, const Expr& expr) const override {
    Emitter emitter = emitter_about(model, of);
    return lower(emitter, expr).type;
  }

  Rolls rolls_of(Model& model, const Expr& dice) const override {
    Emitter trial(model, "trial", Purpose::Rule);
    const Typed total = lower_number(trial, dice);
    return {possible_values(trial, total),
            ir::spread_of(model.program, trial.ir.function(), total.value)};
  }
};

}  // namespace

const Evaluator& constant_evaluator() {
  static const ConstantEvaluator evaluator;
  return evaluator;
}

std::optional<int32_t> usual_value(Model& model, const Field& field) {
  const Expr& usual = field.syntax().value;
  if (!usual) return field.type.range.optional ? std::optional(ir::kNone) : std::nullopt;
  Emitter emitter(model, "constant", Purpose::Constant);
  const Type entity = model.vocabulary.entity_type(field.kind);
  emitter.scope = emitter.scope.about({entity, emitter.ir.placeholder(entity.range)});
  const ir::Value value = lower_as(emitter, usual, field.type, field.name()).value;
  return emitter.ir.was_used() ? std::nullopt : emitter.ir.known(value);
}

}  // namespace muster
