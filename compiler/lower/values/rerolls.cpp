#include "compiler/lower/values/rerolls.h"

#include <algorithm>

#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/throws.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// The dice that a clause works on. Those of `4d6` are thrown one at a time.
List dice_before(Emitter& emitter, const Expr& written, std::string_view doing) {
  if (is_plain_dice(emitter, written) && !written.is<form::Except>()) {
    const auto [count, die] = split_dice(emitter.model, written);
    return dice_in_turn(emitter, emitter.ir.constant(count), die);
  }
  if (const Binding* named =
          written.is<form::Word>() ? emitter.scope.find(written.name.text) : nullptr;
      named != nullptr && named->is_mutable) {
    throw Mistake(
        Code::WrongType, written.span,
        "'{0}' is set again, so it is only a number and has no dice. Give the new throw a "
        "name of its own, as in 'let again = {0} {1} ...'.",
        written.name.text, doing);
  }
  List dice = one_by_one(emitter, lower_list(emitter, written));
  if (dice.die.empty()) {
    throw Mistake(Code::WrongType, written.span,
                  "'{}' follows plain dice such as 4d6 or (count) d6, or a throw of them that "
                  "'let' has kept.",
                  doing);
  }
  dice.name = {};
  return dice;
}

/// One clause: the faces that it chooses, and the die that it throws for them.
class Clause {
 public:
  Clause(Emitter& emitter, List dice, Expr condition, Span span)
      : emitter_(&emitter),
        dice_(std::move(dice)),
        condition_(std::move(condition)),
        scope_(emitter.scope) {
    const syntax::Declaration* declared = emitter.model.globals.find(dice_.die);
    die_ = {form::Dice{}, span, declared == nullptr ? Name{dice_.die, span} : declared->name};
    new_faces_ = range_of_die(emitter.model, die_.name);
  }

  const List& dice() const { return dice_; }
  /// What the dice that it is given and those that it throws can show.
  ir::Range faces() const { return dice_.member_range().joined(new_faces_); }

  Value chooses(const Typed& face) const {
    if (!condition_) return emitter_->ir.equals(face.value, new_faces_.high);
    const Restore inner(emitter_->scope, scope_for(scope_, dice_, face));
    const Value is_chosen = lower_condition(*emitter_, condition_);
    warn_if_foregone(face, is_chosen);
    return is_chosen;
  }

  /// The reason comes first, since a player who throws the dice is about to be asked for this one.
  Value throw_again(const Saying& reason) const {
    emitter_->explain(reason, die_.span);
    return lower_dice(*emitter_, die_, true).value;
  }

 private:
  /// A figure that no die can reach, or none can miss, was most likely meant for their total.
  void warn_if_foregone(const Typed& face, Value is_chosen) const {
    const auto* test = condition_.as<form::Compare>();
    const auto* between = condition_.as<form::Between>();
    const bool has_figure = (test != nullptr && test->right.is<form::Number>()) ||
                            (between != nullptr && between->low.is<form::Number>());
    const std::optional<int32_t> always = emitter_->ir.known(is_chosen);
    const ir::Range shown = faces();
    if (!has_figure || !always || emitter_->ir.is_discarding() ||
        !emitter_->ir.range(face.value).contains(shown) ||
        dice_.member.base != Type::Base::Number) {
      return;
    }
    emitter_->model.diagnostics.warn(
        Code::DeadRule, condition_.span,
        fmt::format(
            "{} rolls from {} to {}, so {} this. Each die is judged alone. To go by a total, "
            "write 'let throw = 2d6' and then 'if throw is under 7 then 2d6 else throw'.",
            dice_.die, shown.low, shown.high,
            *always == 1 ? "every die shows" : "no die ever shows"));
  }

  Emitter* emitter_;
  List dice_;
  Expr condition_;
  Scope scope_;
  Expr die_;
  ir::Range new_faces_;
};

List lower_reroll(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Reroll>();
  const Clause clause(emitter, dice_before(emitter, parts.dice, "rerolling"), parts.condition,
                      expr.span);
  List list = clause.dice();
  list.values = clause.faces();
  list.visit_each = [&emitter, clause](const List::Visit& visit) {
    clause.dice().visit_each([&](const Typed& face, Value one) {
      const Value is_chosen = clause.chooses(face);
      const Value second = emitter.guarded(is_chosen, [&] {
        return clause.throw_again(emitter.account() << "re-rolls the " << face);
      });
      visit({face.type, emitter.ir.select(is_chosen, second, face.value)}, one);
    });
  };
  return list;
}

/// One die, and those that it sets off.
List chain_from(Emitter& emitter, const Clause& clause, const Typed& first, Value times) {
  List chain{.member = first.type,
             .most = emitter.ir.range(times).high + 1,
             .fewest = 1,
             .values = clause.faces()};
  chain.visit_each = [&emitter, &clause, first, times](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    const ir::Range faces = clause.faces().joined(ir.range(first.value));
    const Value showing = ir.local(faces.low, faces);
    ir.set(showing, first.value);
    const Value going = ir.local(1, ir::Range::yes_or_no());
    const auto take_die = [&](Value explosions) {
      const Typed face{first.type, ir.get(showing)};
      // This is settled before the visit, which has to know of any secret that it reads.
      const Value has_room = ir.apply(Op::Less, {explosions, times});
      const Value explodes = ir.apply(
          Op::And, {has_room, emitter.guarded(has_room, [&] { return clause.chooses(face); })});
      ir.set(going, explodes);
      visit(face, ir.constant(1));
      ir.when(explodes, [&] {
        ir.set(showing, clause.throw_again(emitter.account() << "the " << face << " explodes"));
      });
    };
    emitter.enclosing([&] {
      ir.repeat(ir.apply(Op::Add, {times, ir.constant(1)}),
                [&](Value explosions) { ir.when(ir.get(going), [&] { take_die(explosions); }); });
    });
  };
  return chain;
}

List lower_explosion(Emitter& emitter, const Expr& expr) {
  using Into = form::Explode::Into;
  const auto& parts = expr.parts<form::Explode>();
  if (parts.into == Into::Unsaid) {
    throw Mistake(Code::Ambiguous, expr.span,
                  "Say what an explosion gives. End this with 'as extra dice' if each counts by "
                  "itself, or with 'as one die' if it adds to the die that exploded.");
  }
  const Clause clause(emitter, dice_before(emitter, parts.dice, "exploding"), parts.condition,
                      expr.span);
  const Value times = parts.times
                          ? lower_as(emitter, parts.times, Type::number({0, limits::kExplosions}),
                                     "The number of explosions")
                                .value
                          : emitter.ir.constant(1);
  const int64_t longest = emitter.ir.range(times).high + 1;
  const bool is_one_die = parts.into == Into::OneDie;
  const ir::Range faces = clause.faces();
  List list = clause.dice();
  list.values = faces;
  if (is_one_die) {
    if (!adds_up(list.member)) {
      throw Mistake(Code::WrongType, expr.span,
                    "These faces are words, which do not add up. Write 'as extra dice'.");
    }
    list.member = Type::number();
    list.values = {ir::saturate(faces.low * (faces.low < 0 ? longest : 1)),
                   ir::saturate(faces.high * (faces.high > 0 ? longest : 1))};
  } else {
    list.most *= longest;
  }
  if (list.most > limits::kDiceAfterExplosions) {
    throw Mistake(Code::Limit, expr.span, "With its explosions, a throw can have at most {} dice.",
                  with_commas(limits::kDiceAfterExplosions));
  }
  list.visit_each = [&emitter, clause, times, is_one_die,
                     span = expr.span](const List::Visit& visit) {
    clause.dice().visit_each([&](const Typed& face, Value one) {
      const List chain = chain_from(emitter, clause, face, times);
      is_one_die ? visit(total_of_throw(emitter, chain, span), one) : chain.visit_each(visit);
    });
  };
  return list;
}

}  // namespace

List lower_thrown_again(Emitter& emitter, const Expr& expr) {
  return expr.is<form::Reroll>() ? lower_reroll(emitter, expr) : lower_explosion(emitter, expr);
}

}  // namespace muster
