#include "compiler/lower/statements/control.h"

#include <algorithm>

#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// A name that is used again starts out unrevealed.
void forget_reveal(Emitter& emitter, const std::string& name) {
  std::erase_if(emitter.revealed,
                [&](const Secret& shown) { return shown.field == nullptr && shown.name == name; });
}

}  // namespace

void lower_let(Emitter& emitter, const Statement& statement, std::span<const Statement> rest) {
  const auto& parts = statement.parts<form::Let>();
  if (emitter.scope.size >= limits::kNamesInForce) {
    throw Mistake(Code::Limit, statement.name.span,
                  "At most {} names can be in force at once. Put some of this in an action.",
                  limits::kNamesInForce);
  }
  const auto first_own = static_cast<ptrdiff_t>(emitter.secrets.size());
  Binding binding{.name = statement.name.text,
                  .is_mutable = assigns(rest, statement.name.text),
                  .declared = statement.name.span};
  emitter.model.diagnostics.attempt([&] {
    Typed value = lower(emitter, parts.value);
    if (binding.is_mutable) {
      const Type type = value.type.base == Type::Base::Word
                            ? value.type
                            : emitter.model.types.declared_like(value.type, parts.value.span);
      const Value first = convert(emitter, value, type, parts.value.span, "This").value;
      value = {type, emitter.ir.local(type.storage().low, type.storage())};
      emitter.ir.set(value.value, first);
    }
    binding.typed = value;
    // What is set again has to keep the secrets of the conditions that it was declared under.
    binding.secrets.assign(emitter.secrets.begin() + (binding.is_mutable ? 0 : first_own),
                           emitter.secrets.end());
  });
  forget_reveal(emitter, binding.name);
  emitter.scope = emitter.scope.with(std::move(binding));
}

void lower_branch(Emitter& emitter, const Statement& statement) {
  ir::Builder& ir = emitter.ir;
  const auto& arms = statement.parts<form::Branch>().arms;
  if (arms.size() == 1) {
    when_holds(emitter, arms.front().condition, emitter.scope,
               [&] { lower_block(emitter, arms.front().body); });
    return;
  }
  Value undecided = ir.constant(1);
  for (const form::Branch::Arm& arm : arms) {
    const Value holds =
        arm.condition
            ? emitter.guarded(undecided, [&] { return lower_condition(emitter, arm.condition); })
            : ir.constant(1);
    ir.when(ir.apply(Op::And, {undecided, holds}), [&] { lower_block(emitter, arm.body); });
    undecided = ir.apply(Op::And, {undecided, ir.negate(holds)});
  }
}

void lower_match(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Match>();
  ir::Builder& ir = emitter.ir;
  Typed value = lower(emitter, parts.value);
  if (value.type.base == Type::Base::Row) value = row_cell(emitter, value, {});
  if (value.type.base == Type::Base::Pile) {
    throw Mistake(Code::WrongType, parts.value.span,
                  "A pile is not one result. Draw a card from it.");
  }
  std::vector<syntax::Name> results;
  std::ranges::transform(parts.arms, std::back_inserter(results), &form::Match::Arm::results);
  const Partition partition(emitter.model.vocabulary, results, value.type,
                            value.type.is_quantity() ? "a result of " : "the result ");
  // Every word needs its arm even where this game cannot give it, so that a mod cannot expose a
  // gap.
  std::vector<ir::Range> possible = possible_values(emitter, value);
  if (value.type.base == Type::Base::Word) possible.push_back(value.type.or_none(false).storage());
  emitter.model.diagnostics.attempt(
      [&] { partition.demand_covers(possible, parts.value.span, "the lines below"); });

  Value taken = ir.constant(0);
  std::vector<Value> tests;
  for (int32_t arm = 0; arm < std::ssize(results); ++arm) {
    tests.push_back(is_among(emitter, value.value, partition.values_of(arm)));
    taken = ir.apply(Op::Or, {taken, tests.back()});
  }
  for (int32_t arm = 0; arm < std::ssize(results); ++arm) {
    ir.when(partition.rest() == arm ? ir.negate(taken) : tests[arm],
            [&] { lower_block(emitter, parts.arms[arm].body); });
  }
}

void lower_loop(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Loop>();
  const size_t first_own = emitter.secrets.size();
  const List list = lower_list(emitter, parts.list);
  list.visit_each([&](const Typed& member, Value copies) {
    // Revealing the member reveals whatever put it on the list.
    Binding binding{.name = list.name.text, .typed = member, .declared = list.name.span};
    for (size_t at = first_own; at < emitter.secrets.size(); ++at) {
      emitter.secrets[at].through = list.name.text;
      binding.secrets.push_back(emitter.secrets[at]);
    }
    const Restore revealed(emitter.revealed);
    forget_reveal(emitter, list.name.text);
    const Restore scope(emitter.scope, emitter.scope.with(std::move(binding)));
    if (member.type.base == Type::Base::Entity) emitter.scope.actor = member;
    emitter.ir.repeat(copies, [&](Value) { lower_block(emitter, parts.body); });
  });
}

void lower_repeat(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Repeat>();
  ir::Builder& ir = emitter.ir;
  const Value count =
      lower_as(emitter, parts.count, Type::number({0, limits::kRepeats}), "The number of times")
          .value;
  const Value going = ir.local(1, ir::Range::yes_or_no());
  ir.repeat(count, [&](Value) {
    if (parts.until) {
      ir.when(ir.get(going), [&] {
        emitter.enclosing([&] { ir.set(going, ir.negate(lower_condition(emitter, parts.until))); });
      });
    }
    ir.when(parts.until ? ir.get(going) : ir.constant(1),
            [&] { lower_block(emitter, parts.body); });
  });
}

void lower_perform(Emitter& emitter, const Expr& expr) {
  if (expr.is<form::New>()) {
    lower(emitter, expr);
    return;
  }
  const syntax::Declaration* declaration = emitter.model.globals.find(expr.name);
  const auto* action = declaration == nullptr ? nullptr : declaration->as<syntax::Action>();
  if (action == nullptr) {
    std::vector<std::string> known = emitter.model.ruleset.names_of<syntax::Action>();
    known.emplace_back("nothing");
    throw Mistake(Code::UnknownName, expr.name.span, "There is no action '{}'.{}", expr.name.text,
                  suggestion(expr.name.text, known));
  }
  const Expansion inside(emitter, *declaration, bind_arguments(emitter, expr, action->parameters),
                         expr.span);
  emitter.model.performed.insert(declaration);
  lower_block(emitter, action->body);
}

}  // namespace muster
