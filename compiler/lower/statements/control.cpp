#include "compiler/lower/statements/control.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/statements/leaving.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/names_in_force.h"
#include "compiler/lower/values/pairs.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// Adds a loop's member to the scope. The secrets from `first_own` on are those of its list.
void name_member(Emitter& emitter, const syntax::Name& name, const Typed& member,
                 size_t first_own) {
  // Revealing the member reveals whatever put it on the list.
  Binding binding{.name = name.text,
                  .typed = member,
                  .lends_fields = !name,
                  .is_this = !name,
                  .declared = name.span};
  settle_use(emitter, first_own, Secret::Use::Condition);
  if (name) name_secrets(emitter, first_own, name.span);
  binding.secrets.assign(emitter.secrets.begin() + static_cast<ptrdiff_t>(first_own),
                         emitter.secrets.end());
  emitter.scope = emitter.scope.with(std::move(binding));
  if (member.type.base == Type::Base::Entity) emitter.scope.actor = member;
  if (!name && member.type.is_entity(ir::kSideKind)) emitter.scope.side = member;
}

}  // namespace

void lower_branch(Emitter& emitter, const Statement& statement) {
  ir::Builder& ir = emitter.ir;
  const auto& arms = statement.parts<form::Branch>().arms;
  if (arms.size() == 1) {
    when_holds(emitter, arms.front().condition, emitter.scope,
               [&] { lower_block(emitter, arms.front().body); });
    return;
  }
  Value undecided = ir.constant(1);
  Reveals::Alternatives alternatives(emitter.reveals);
  for (const form::Branch::Arm& arm : arms) {
    const Value holds =
        arm.condition
            ? emitter.guarded(undecided, [&] { return lower_condition(emitter, arm.condition); })
            : ir.constant(1);
    ir.when(ir.apply(Op::And, {undecided, holds}), [&] { lower_block(emitter, arm.body); });
    alternatives.end_one();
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
  Reveals::Alternatives alternatives(emitter.reveals);
  for (int32_t arm = 0; arm < std::ssize(results); ++arm) {
    ir.when(partition.rest() == arm ? ir.negate(taken) : tests[arm],
            [&] { lower_block(emitter, parts.arms[arm].body); });
    alternatives.end_one();
  }
}

void lower_loop(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Loop>();
  const size_t first_own = emitter.secrets.size();
  const std::optional<Pairs> pairs =
      parts.partners ? std::optional<Pairs>(std::in_place, emitter, parts) : std::nullopt;
  const List list = pairs ? pairs->places() : lower_list(emitter, parts.list);
  const Reveals::Loop loop(emitter.reveals);
  const LoopExit exit(emitter, statement, parts.until, list.most);
  const auto go_through = [&](const LoopExit::Body& body) {
    list.visit_each([&](const Typed& member, Value copies) {
      const Restore scope(emitter.scope);
      if (pairs) {
        const auto [first, second] = pairs->at(member.value);
        name_member(emitter, parts.partners.name, second, first_own);
        name_member(emitter, parts.list.name, first, first_own);
      } else {
        name_member(emitter, list.name, member, first_own);
        emitter.scope = with_die_in_hand(emitter.scope, list, member);
      }
      emitter.ir.repeat(copies, [&](Value) { body(); });
    });
  };
  exit.foresee(go_through);
  go_through([&] { exit.go_round([&] { lower_block(emitter, parts.body); }); });
}

void lower_repeat(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Repeat>();
  ir::Builder& ir = emitter.ir;
  const Value count =
      lower_as(emitter, parts.count, Type::number({0, limits::kRepeats}), "The number of times")
          .value;
  const Reveals::Loop loop(emitter.reveals);
  const LoopExit exit(emitter, statement, parts.until, ir.range(count).high);
  exit.foresee([](const LoopExit::Body& test) { test(); });
  ir.repeat(count, [&](Value) { exit.go_round([&] { lower_block(emitter, parts.body); }); });
}

void lower_perform(Emitter& emitter, const Statement& statement) {
  const Expr& expr = statement.parts<form::Perform>().action;
  if (expr.is<form::New>()) {
    lower(emitter, expr);
    return;
  }
  const syntax::Declaration* declaration = emitter.model.globals.find(expr.name);
  const auto* action = declaration == nullptr ? nullptr : declaration->as<syntax::Action>();
  if (action == nullptr) {
    std::vector<std::string> known = emitter.model.ruleset.names_of<syntax::Action>();
    known.emplace_back("nothing");
    if (is_among(expr.name.text, {"break", "stop", "exit", "leave"})) {
      throw Mistake(Code::UnknownName, expr.name.span,
                    "There is no action '{}'. Write 'leave the loop', or 'end the game at once'.",
                    expr.name.text);
    }
    throw Mistake(Code::UnknownName, expr.name.span, "There is no action '{}'.{}", expr.name.text,
                  suggestion(expr.name.text, known));
  }
  const Expansion inside(emitter, *declaration, bind_arguments(emitter, expr, action->parameters),
                         expr.span);
  emitter.model.performed.insert(declaration);
  lower_block(emitter, action->body);
}

}  // namespace muster
