#include "compiler/lower/triggers.h"

#include <algorithm>
#include <set>

#include "compiler/lower/expressions.h"
#include "compiler/lower/names.h"
#include "compiler/lower/secrets.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using K = Expr::Kind;

Value has_fired(Emitter& emitter, const Triggers::Term& term) {
  ir::Builder& ir = emitter.ir;
  const Expr& written = *term.written;
  const Type turns = Type::number({0, ir::kNumberLimit});
  const Type time = Type::time();
  switch (written.kind) {
    case K::And:
    case K::Or: {
      const Value first = has_fired(emitter, term.parts[0]);
      return ir.apply(written.kind == K::And ? Op::And : Op::Or,
                      {first, has_fired(emitter, term.parts[1])});
    }
    case K::OnTurn:
      return ir.at_least(emitter.turn(),
                         ir.constant(emitter.model.constant(written[0], &turns, "A turn").value));
    case K::AtTime:
      return ir.at_least(current_time(emitter, written.span).value,
                         ir.constant(emitter.model.constant(written[0], &time).value));
    case K::Delayed: {
      const Value due = emitter.load(term.variable);
      return ir.apply(Op::And, {ir.negate(ir.equals(due, ir::kNone)),
                                ir.at_least(now_for(emitter, written[0]), due)});
    }
    default: return emitter.load(term.variable);
  }
}

void visit_terms(const Triggers::Term& term,
                 const std::function<void(const Triggers::Term&)>& visit) {
  for (const Triggers::Term& part : term.parts) visit_terms(part, visit);
  visit(term);
}

}  // namespace

bool is_in_turns(const Expr& delay) {
  return delay.kind == K::Quantity && (delay.name.text == "turn" || delay.name.text == "turns");
}

Value now_for(Emitter& emitter, const Expr& delay) {
  return is_in_turns(delay) ? emitter.turn() : current_time(emitter, delay.span).value;
}

Value end_of_delay(Emitter& emitter, const Expr& delay) {
  Type type = is_in_turns(delay) ? Type::number({0, limits::kTurns}) : Type::duration();
  type.range.low = 0;
  const Value length = lower_as(emitter, delay, type,
                                is_in_turns(delay) ? "A delay" : "A delay that is not in 'turns'")
                           .value;
  return within_limit(emitter, emitter.ir.apply(Op::Add, {now_for(emitter, delay), length}),
                      delay.span);
}

Triggers::Triggers(Model& model, const std::vector<PlacedRule>& rules,
                   const std::function<bool(const PlacedRule&)>& has_side)
    : model_(&model) {
  for (const auto& gate : model.ruleset.all<syntax::Gate>()) {
    model.diagnostics.attempt([&] { add(*gate.first, rules, has_side); });
  }
}

void Triggers::add(const syntax::Declaration& declaration, const std::vector<PlacedRule>& rules,
                   const std::function<bool(const PlacedRule&)>& has_side) {
  const auto& written = *declaration.as<syntax::Gate>();
  const syntax::Name& target = declaration.name;
  const Type side_type = model_->vocabulary.entity_type(ir::kSideKind);
  const std::vector<std::string> names = rule_names(model_->ruleset);
  if (std::ranges::count(names, target.text) == 0) {
    throw Mistake(Code::UnknownName, target.span, "There is no rule or group of rules '{}'.{}",
                  target.text, suggestion(target.text, names));
  }

  std::set<std::optional<int32_t>> sides;
  for (const PlacedRule& rule : rules) {
    if (!rule.is_called(target.text)) continue;
    if (written.side && !has_side(rule)) {
      throw Mistake(Code::OutOfPlace, written.side.span,
                    "The rule {} is shared by all sides, so it cannot start or stop for one.",
                    rule.declaration->name.text);
    }
    if (written.side) {
      sides.insert(read_value(model_->vocabulary, written.side, side_type, "This"));
    } else if (!has_side(rule)) {
      sides.insert(std::nullopt);
    } else {
      for (int32_t side = 0; side <= side_type.range.high; ++side) sides.insert(side);
    }
  }
  for (const auto side : sides) {
    const std::string name =
        fmt::format("{} {}{}", written.starts ? "start" : "stop", target.text,
                    side ? " for " + model_->program.kinds[ir::kSideKind].entities[*side] : "");
    gates_.push_back({&declaration, side, make_term(written.trigger, name)});
  }
}

Triggers::Term Triggers::make_term(const Expr& written, const std::string& name) {
  Term term{&written};
  const std::string label = fmt::format("{}: {}", name, model_->sources.text(written.span));
  if (written.kind == K::And || written.kind == K::Or) {
    term.parts = {make_term(written[0], name), make_term(written[1], name)};
  }
  if (written.kind == K::AtTime) warn_if_before_play(*model_, written[0]);
  if (written.kind == K::Happening) term.happening.emplace(*model_, written);
  if (written.kind == K::Happening || written.kind == K::When) {
    term.variable = model_->add_flag(label, written.span);
  }
  if (written.kind == K::Delayed) {
    term.parts = {make_term(written[1], name)};
    term.variable = model_->add_variable(
        {.name = label, .range = ir::Range::any_number().or_none(), .initial = {ir::kNone}},
        written.span);
  }
  return term;
}

void Triggers::each_term(const std::function<void(const Gate&, const Term&)>& visit) const {
  for (const Gate& gate : gates_) {
    model_->diagnostics.attempt(
        [&] { visit_terms(gate.trigger, [&](const Term& term) { visit(gate, term); }); });
  }
}

Scope Triggers::scope_of(Emitter& emitter, const Gate& gate) const {
  Scope scope;
  if (gate.side) {
    scope.side = scope.actor =
        emitter.literal({model_->vocabulary.entity_type(ir::kSideKind), *gate.side});
  }
  return scope;
}

Value Triggers::allow(Emitter& emitter, const PlacedRule& rule) const {
  ir::Builder& ir = emitter.ir;
  Value allowed = ir.constant(1);
  for (const Gate& gate : gates_) {
    if (!rule.is_called(gate.declaration->name.text) ||
        gate.side.has_value() != emitter.scope.side.has_value()) {
      continue;
    }
    const Value fired = has_fired(emitter, gate.trigger);
    const Value applies = gate.side && emitter.scope.side
                              ? ir.equals(emitter.scope.side->value, *gate.side)
                              : ir.constant(1);
    allowed =
        ir.apply(Op::And, {allowed, ir.apply(Op::Or, {ir.negate(applies),
                                                      gate.starts() ? fired : ir.negate(fired)})});
  }
  return allowed;
}

void Triggers::latch(Emitter& emitter, const Gate& gate, const Term& term,
                     const std::function<Value()>& fires) const {
  ir::Builder& ir = emitter.ir;
  const Restore scope(emitter.scope, scope_of(emitter, gate));
  const Restore secrets(emitter.secrets);
  ir.when(ir.negate(emitter.load(term.variable)), [&] {
    const Value now = fires();
    demand_may_know(emitter, {}, term.written->span, "This trigger");
    ir.when(now, [&] {
      emitter.store(term.variable, ir.constant(1));
      emitter.explain(emitter.account() << fmt::format(
                          "'{}' is met, for '{} {}'", model_->sources.text(term.written->span),
                          gate.starts() ? "start" : "stop", gate.declaration->name.text),
                      term.written->span);
    });
  });
}

void Triggers::listen(Emitter& emitter, const syntax::Declaration& event,
                      const std::vector<Typed>& arguments) const {
  each_term([&](const Gate& gate, const Term& term) {
    if (term.happening && term.happening->event == &event) {
      latch(emitter, gate, term, [&] { return term.happening->matches(emitter, arguments); });
    }
  });
}

void Triggers::refresh(Emitter& emitter) const {
  ir::Builder& ir = emitter.ir;
  each_term([&](const Gate& gate, const Term& term) {
    const Expr& written = *term.written;
    if (written.kind == K::When) {
      const Restore observer(emitter.observer, std::string("A trigger"));
      const Restore purpose(emitter.purpose, Purpose::Observation);
      latch(emitter, gate, term, [&] { return lower_condition(emitter, written[0]); });
    } else if (written.kind == K::Delayed) {
      const Restore scope(emitter.scope, scope_of(emitter, gate));
      const Value begins = ir.apply(Op::And, {ir.equals(emitter.load(term.variable), ir::kNone),
                                              has_fired(emitter, term.parts[0])});
      ir.when(begins, [&] { emitter.store(term.variable, end_of_delay(emitter, written[0])); });
    }
  });
}

}  // namespace muster
