#include "compiler/lower/turns/triggers.h"

#include <algorithm>
#include <set>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/statements/delays.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

Value has_fired(Emitter& emitter, const Triggers::Term& term) {
  ir::Builder& ir = emitter.ir;
  const Expr& written = *term.written;
  const Type turns = Type::number({0, ir::kNumberLimit});
  const Type time = Type::time();
  if (written.is<form::And, form::Or>()) {
    const Value first = has_fired(emitter, term.parts[0]);
    return ir.apply(written.is<form::And>() ? Op::And : Op::Or,
                    {first, has_fired(emitter, term.parts[1])});
  }
  if (const auto* on = written.as<form::OnTurn>()) {
    const Value turn = ir.constant(emitter.model.constant(on->turn, &turns, "A turn").value);
    return ir.at_least(emitter.turn(), turn);
  }
  if (const auto* at = written.as<form::AtTime>()) {
    const Value moment = ir.constant(emitter.model.constant(at->time, &time).value);
    return ir.at_least(current_time(emitter, written.span).value, moment);
  }
  const Value kept = emitter.load(term.variable);
  const auto* delayed = written.as<form::Delayed>();
  if (delayed == nullptr) return kept;
  return ir.apply(Op::And, {ir.negate(ir.equals(kept, ir::kNone)),
                            ir.at_least(now_for(emitter, delayed->delay), kept)});
}

void visit_terms(const Triggers::Term& term,
                 const std::function<void(const Triggers::Term&)>& visit) {
  for (const Triggers::Term& part : term.parts) visit_terms(part, visit);
  visit(term);
}

}  // namespace

Triggers::Triggers(Model& model, const std::vector<PlacedRule>& rules,
                   const std::function<bool(const PlacedRule&)>& has_side)
    : model_(&model) {
  const std::vector<std::string> names = rule_names(model.ruleset);
  for (const auto& gate : model.ruleset.all<syntax::Gate>()) {
    model.diagnostics.attempt([&] { add(*gate.first, rules, names, has_side); });
  }
}

void Triggers::add(const syntax::Declaration& declaration, const std::vector<PlacedRule>& rules,
                   const std::vector<std::string>& names,
                   const std::function<bool(const PlacedRule&)>& has_side) {
  const auto& written = *declaration.as<syntax::Gate>();
  const syntax::Name& target = declaration.name;
  const Type side_type = model_->vocabulary.entity_type(ir::kSideKind);
  if (std::ranges::count(names, target.text) == 0) {
    throw Mistake(Code::UnknownName, target.span, "There is no rule or group of rules '{}'.{}",
                  target.text, suggestion(target.text, names));
  }

  note_rules(rules, target, model_->references);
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
    gates_of_rule_[target.text].insert(gates_.size() - 1);
    visit_terms(gates_.back().trigger, [&](const Term& term) {
      if (term.happening) gates_of_event_[term.happening->event].insert(gates_.size() - 1);
    });
  }
}

Triggers::Term Triggers::make_term(const Expr& written, const std::string& name) {
  Term term{&written};
  const std::string label = fmt::format("{}: {}", name, model_->sources.text(written.span));
  if (const auto* both = written.as<form::And>())
    term.parts = {make_term(both->left, name), make_term(both->right, name)};
  if (const auto* either = written.as<form::Or>())
    term.parts = {make_term(either->left, name), make_term(either->right, name)};
  if (const auto* at = written.as<form::AtTime>()) warn_if_before_play(*model_, at->time);
  if (written.is<form::Happening>()) term.happening.emplace(*model_, written);
  if (written.is<form::Happening, form::When>()) {
    term.variable = model_->storage.add_flag(label, written.span);
  }
  if (const auto* delayed = written.as<form::Delayed>()) {
    term.parts = {make_term(delayed->cause, name)};
    term.variable = model_->storage.add_variable(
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
  std::set<size_t> numbers;
  for (const std::string& name : {rule.declaration->name.text, rule.rule().group.text}) {
    const auto found = gates_of_rule_.find(name);
    if (found != gates_of_rule_.end()) numbers.insert(found->second.begin(), found->second.end());
  }
  for (const size_t number : numbers) {
    const Gate& gate = gates_[number];
    if (gate.side.has_value() != emitter.scope.side.has_value()) continue;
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
  const auto listening = gates_of_event_.find(&event);
  if (listening == gates_of_event_.end()) return;
  for (const size_t number : listening->second) {
    const Gate& gate = gates_[number];
    const auto hear = [&](const Term& term) {
      if (term.happening && term.happening->event == &event) {
        latch(emitter, gate, term, [&] { return term.happening->matches(emitter, arguments); });
      }
    };
    model_->diagnostics.attempt([&] { visit_terms(gate.trigger, hear); });
  }
}

void Triggers::refresh(Emitter& emitter, const Gate& gate, const Term& term) const {
  ir::Builder& ir = emitter.ir;
  const Expr& written = *term.written;
  if (const auto* when = written.as<form::When>()) {
    const Restore observer(emitter.observer, std::string("A trigger"));
    const Restore purpose(emitter.purpose, Purpose::Observation);
    latch(emitter, gate, term, [&] { return lower_condition(emitter, when->condition); });
  } else if (const auto* delayed = written.as<form::Delayed>()) {
    const Restore scope(emitter.scope, scope_of(emitter, gate));
    const Value begins = ir.apply(Op::And, {ir.equals(emitter.load(term.variable), ir::kNone),
                                            has_fired(emitter, term.parts[0])});
    ir.when(begins, [&] { emitter.store(term.variable, end_of_delay(emitter, delayed->delay)); });
  }
}

}  // namespace muster
