#include "compiler/lower/statements.h"

#include <algorithm>

#include "compiler/lower/calls.h"
#include "compiler/lower/cards.h"
#include "compiler/lower/dice.h"
#include "compiler/lower/expressions.h"
#include "compiler/lower/names.h"
#include "compiler/lower/schedule.h"
#include "compiler/lower/secrets.h"
#include "compiler/lower/tables.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using syntax::Statement;
using Channel = ir::Message::Channel;
using S = Statement::Kind;

/// A name that is used again starts out unrevealed.
void forget_reveal(Emitter& emitter, const std::string& name) {
  std::erase_if(emitter.revealed,
                [&](const Secret& shown) { return shown.field == nullptr && shown.name == name; });
}

/// `rest` is the statements after it, which show whether the name is ever set again.
void lower_let(Emitter& emitter, const Statement& statement, std::span<const Statement> rest) {
  if (emitter.scope.size >= limits::kNamesInForce) {
    throw Mistake(Code::Limit, statement.name.span,
                  "At most {} names can be in force at once. Put some of this in an action.",
                  limits::kNamesInForce);
  }
  const auto first_own = static_cast<ptrdiff_t>(emitter.secrets.size());
  Binding binding{.name = statement.name.text, .is_mutable = assigns(rest, statement.name.text)};
  emitter.model.diagnostics.attempt([&] {
    Typed value = lower(emitter, statement[0]);
    if (binding.is_mutable) {
      const Type type = value.type.base == Type::Base::Word
                            ? value.type
                            : declared_like(emitter.model, value.type, statement[0].span);
      const Value first = convert(emitter, value, type, statement[0].span, "This").value;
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
  if (statement.body.size() == 1) {
    when_holds(emitter, statement.body.front()[0], emitter.scope,
               [&] { lower_block(emitter, statement.body.front().body); });
    return;
  }
  Value undecided = ir.constant(1);
  for (const Statement& arm : statement.body) {
    const Value holds =
        arm[0] ? emitter.guarded(undecided, [&] { return lower_condition(emitter, arm[0]); })
               : ir.constant(1);
    ir.when(ir.apply(Op::And, {undecided, holds}), [&] { lower_block(emitter, arm.body); });
    undecided = ir.apply(Op::And, {undecided, ir.negate(holds)});
  }
}

void lower_match(Emitter& emitter, const Statement& statement) {
  ir::Builder& ir = emitter.ir;
  Typed value = lower(emitter, statement[0]);
  if (value.type.base == Type::Base::Row) value = row_cell(emitter, value, {});
  if (value.type.base == Type::Base::Pile) {
    throw Mistake(Code::WrongType, statement[0].span,
                  "A pile is not one result. Draw a card from it.");
  }
  std::vector<syntax::Name> results;
  std::ranges::transform(statement.body, std::back_inserter(results), &Statement::name);
  const Partition partition(emitter.model.vocabulary, results, value.type,
                            value.type.is_quantity() ? "a result of " : "the result ");
  // Every word needs its arm even where this game cannot give it, so that a mod cannot expose a
  // gap.
  std::vector<ir::Range> possible = possible_values(emitter, value);
  if (value.type.base == Type::Base::Word) possible.push_back(value.type.or_none(false).storage());
  emitter.model.diagnostics.attempt(
      [&] { partition.demand_covers(possible, statement[0].span, "the lines below"); });

  Value taken = ir.constant(0);
  std::vector<Value> tests;
  for (int32_t arm = 0; arm < std::ssize(results); ++arm) {
    tests.push_back(is_among(emitter, value.value, partition.values_of(arm)));
    taken = ir.apply(Op::Or, {taken, tests.back()});
  }
  for (int32_t arm = 0; arm < std::ssize(results); ++arm) {
    ir.when(partition.rest() == arm ? ir.negate(taken) : tests[arm],
            [&] { lower_block(emitter, statement.body[arm].body); });
  }
}

void lower_loop(Emitter& emitter, const Statement& statement) {
  const size_t first_own = emitter.secrets.size();
  const List list = lower_list(emitter, statement[0]);
  list.visit_each([&](const Typed& member, Value copies) {
    // Revealing the member reveals whatever put it on the list.
    Binding binding{.name = list.name, .typed = member};
    for (size_t at = first_own; at < emitter.secrets.size(); ++at) {
      emitter.secrets[at].through = list.name;
      binding.secrets.push_back(emitter.secrets[at]);
    }
    const Restore revealed(emitter.revealed);
    forget_reveal(emitter, list.name);
    const Restore scope(emitter.scope, emitter.scope.with(std::move(binding)));
    if (member.type.base == Type::Base::Entity) emitter.scope.actor = member;
    emitter.ir.repeat(copies, [&](Value) { lower_block(emitter, statement.body); });
  });
}

void lower_repeat(Emitter& emitter, const Statement& statement) {
  ir::Builder& ir = emitter.ir;
  const Value count =
      lower_as(emitter, statement[0], Type::number({0, limits::kRepeats}), "The number of times")
          .value;
  const Value going = ir.local(1, ir::Range::yes_or_no());
  ir.repeat(count, [&](Value) {
    if (statement[1]) {
      ir.when(ir.get(going), [&] {
        emitter.enclosing(
            [&] { ir.set(going, ir.negate(lower_condition(emitter, statement[1]))); });
      });
    }
    ir.when(statement[1] ? ir.get(going) : ir.constant(1),
            [&] { lower_block(emitter, statement.body); });
  });
}

void lower_tell(Emitter& emitter, const Statement& statement) {
  const Value side =
      statement[0] ? lower_side(emitter, statement[0], "Whoever is told").value : Value{};
  // Dice in the text are rolled where only its audience sees them.
  if (side) note_secret(emitter, "this message", side);
  const Saying message = lower_message(emitter, statement[1]);
  demand_may_know(emitter, side, statement.span, "Telling this");
  emitter.say(Channel::Told, side ? side : emitter.ir.constant(ir::kEveryone), message,
              statement.span);
}

void lower_in_secret(Emitter& emitter, const Statement& statement) {
  const Typed side = statement[0] ? lower_side(emitter, statement[0], "Whoever keeps a secret")
                                  : this_side(emitter, statement.span);
  note_secret(emitter, "what is done secretly", side.value);
  lower_block(emitter, statement.body);
}

void lower_perform(Emitter& emitter, const Expr& expr) {
  if (expr.kind == Expr::Kind::New) {
    lower(emitter, expr);
    return;
  }
  const syntax::Declaration* declaration = emitter.model.global(expr.name.text);
  const auto* action = declaration == nullptr ? nullptr : declaration->as<syntax::Action>();
  if (action == nullptr) {
    std::vector<std::string> known = emitter.model.names_of<syntax::Action>();
    known.emplace_back("nothing");
    throw Mistake(Code::UnknownName, expr.name.span, "There is no action '{}'.{}", expr.name.text,
                  suggestion(expr.name.text, known));
  }
  const Expansion inside(emitter, *declaration, bind_arguments(emitter, expr, action->parameters),
                         expr.span);
  emitter.model.performed.insert(declaration);
  lower_block(emitter, action->body);
}

void lower_end(Emitter& emitter, const Statement& statement) {
  emitter.demand_rule(statement.span, "end the game");
  demand_may_know(emitter, {}, statement.span, "Ending the game");
  emitter.store(emitter.model.program.over, emitter.ir.constant(1));
  emitter.explain(emitter.saying() << "the game ends", statement.span);
}

void lower_moves_first(Emitter& emitter, const Statement& statement) {
  emitter.demand_rule(statement.span, "change the order of play");
  if (emitter.step >= 0 && emitter.model.program.steps[emitter.step].place != ir::kNoId) {
    throw Mistake(Code::OutOfPlace, statement.span,
                  "The order of play can change in setup or in a shared phase, but not while the "
                  "sides are taking their turns.");
  }
  const Typed side = lower_side(emitter, statement[0], "Whoever moves first");
  demand_may_know(emitter, {}, statement.span, "Changing the order of play");
  emitter.store(emitter.model.program.first_side, side.value);
  emitter.explain(emitter.saying() << side << " moves first", statement.span);
}

void lower_statement(Emitter& emitter, const Statement& statement) {
  switch (statement.kind) {
    case S::Assign: lower_assignment(emitter, statement); break;
    case S::Branch: lower_branch(emitter, statement); break;
    case S::Match: lower_match(emitter, statement); break;
    case S::Loop: lower_loop(emitter, statement); break;
    case S::Repeat: lower_repeat(emitter, statement); break;
    case S::Tell: lower_tell(emitter, statement); break;
    case S::InSecret: lower_in_secret(emitter, statement); break;
    case S::Reveal: lower_reveal(emitter, statement); break;
    case S::DrawCards: lower_draw_cards(emitter, statement); break;
    case S::MoveCards: lower_move_cards(emitter, statement); break;
    case S::Report: lower_report(emitter, statement); break;
    case S::Later: lower_later(emitter, statement); break;
    case S::Require: lower_requirement(emitter, statement[0], statement[1], statement.span); break;
    case S::EndGame: lower_end(emitter, statement); break;
    case S::MovesFirst: lower_moves_first(emitter, statement); break;
    case S::Perform: lower_perform(emitter, statement[0]); break;
    case S::Let:
    case S::Arm:
    case S::Nothing: break;
  }
}

}  // namespace

void lower_block(Emitter& emitter, const syntax::Block& block) {
  Model& model = emitter.model;
  const Restore scope(emitter.scope);
  const Restore revealed(emitter.revealed);
  const Restore nesting(model.nesting, model.nesting + 1);
  for (size_t at = 0; at < block.size(); ++at) {
    const Statement& statement = block[at];
    model.count_part(statement.span);
    const Restore secrets(emitter.secrets);
    emitter.ir.at(statement.span);
    if (statement.kind == S::Let) lower_let(emitter, statement, std::span(block).subspan(at + 1));
    model.diagnostics.attempt([&] { lower_statement(emitter, statement); });
  }
}

Saying lower_message(Emitter& emitter, const Expr& text) {
  Saying message = emitter.saying();
  for (const Expr& part : text.operands) {
    if (part.kind == Expr::Kind::Prose) {
      message << part.name.text;
      continue;
    }
    const Typed value = lower(emitter, part);
    if (value.type.base == Type::Base::Pile) {
      cards_in(emitter, value, true);
      list_cards(emitter, message, value);
    } else {
      message << (value.type.base == Type::Base::Row
                      ? row_cell(emitter, demand_value(emitter, value, part.span), {})
                      : value);
    }
  }
  return message;
}

Value refuse_unless(Emitter& emitter, const Expr& condition, const Expr& message, Span span) {
  const Restore observer(emitter.observer, std::string("A requirement"));
  const Restore purpose(emitter.purpose, Purpose::Observation);
  const Value holds = lower_condition(emitter, condition);
  const Restore secrets(emitter.secrets);
  emitter.ir.when(emitter.ir.negate(holds), [&] {
    const Saying words = lower_message(emitter, message);
    emitter.say(Channel::Refused, who_knows(emitter), words, span);
  });
  return holds;
}

void lower_requirement(Emitter& emitter, const Expr& condition, const Expr& message, Span span) {
  const Value holds = refuse_unless(emitter, condition, message, span);
  emitter.ir.when(emitter.ir.negate(holds), [&] {
    emitter.store(emitter.schedule->refusal_flag(span), emitter.ir.constant(1));
  });
}

}  // namespace muster
