#include "compiler/lower/values/choices.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/messages.h"
#include "compiler/lower/values/names_in_force.h"
#include "compiler/source/limits.h"
#include "compiler/syntax/walk.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

const syntax::Declaration& find_policy(const Model& model, const syntax::Name& choice) {
  for (const auto& [declaration, policy] : model.ruleset.all<syntax::Policy>()) {
    if (declaration->name.text != choice.text) continue;
    model.references.note(choice.span, declaration->name.span);
    model.references.note(declaration->name.span, choice.span);
    return *declaration;
  }
  throw Mistake(Code::Incomplete, choice.span,
                "Say how this choice is made when nobody is there to make it, as in 'policy {}: "
                "first' or 'policy {}: random'.",
                choice.text, choice.text);
}

/// The column of each option's side, if the author may have meant them all to be the chooser's own.
std::optional<int32_t> owners_of(Emitter& emitter, const Expr& choice, const List& options) {
  if (options.member.base != Type::Base::Entity) return std::nullopt;
  bool speaks_of_owner = false;
  visit_expressions(choice.parts<form::Choice>().options, [&](const Expr& part) {
    speaks_of_owner |= part.is<form::Of>() || part.name.text == "side";
  });
  const Field* link = emitter.model.fields.find(options.member.subject, "side");
  if (!speaks_of_owner || link == nullptr || link->column == ir::kNoId) return std::nullopt;
  return link->column;
}

/// Going through the chooser's own entities alone shows that it knows their secrets.
List owned_by(Emitter& emitter, List all, int32_t owners, Value side) {
  all.visit_each = [&emitter, type = all.member, owners, side](const List::Visit& visit) {
    emitter.enclosing([&] {
      emitter.ir.each_owned(type.subject, owners, side,
                            [&](Value entity) { visit({type, entity}, emitter.ir.constant(1)); });
    });
  };
  return all;
}

/// What the policy answers out of `all`, given the variable that marks the legal options.
Value follow_policy(Emitter& emitter, const Expr& choice, const Typed& side, const List& options,
                    const List& all, int32_t legal) {
  ir::Builder& ir = emitter.ir;
  const Expr& answer = find_policy(emitter.model, choice.name).as<syntax::Policy>()->answer;
  const Restore stream(emitter.stream, ir::Stream::Policies);
  const Restore purpose(emitter.purpose, Purpose::Assumption);
  const Restore scope(emitter.scope);
  emitter.scope.side = side;

  const bool may_decline = choice.parts<form::Choice>().may_decline;
  const Expr filters = answer.is<form::Pick>() ? answer.parts<form::Pick>().list : Expr{};
  Value given;
  if (filters && !filters.parts<form::Selection>().list) {
    List open = filtered(
        emitter, all, [&ir, legal](const Typed& option) { return ir.load(legal, option.value); });
    open.name = options.name;
    given = pick(emitter, selected(emitter, open, filters), answer).value;
    if (!may_decline) {
      const Value found_none = ir.equals(given, ir::kNone);
      const Value fallback =
          filters.parts<form::Selection>().condition
              ? emitter.guarded(found_none, [&] { return first_of(emitter, open).value; })
              : given;
      given = emitter.surely(ir.select(found_none, fallback, given));
    }
  } else {
    Type type = options.member.or_none(may_decline);
    type.range.low = 0;
    type.range.high = options.domain - 1;
    given =
        lower_as(emitter, answer, type, fmt::format("The answer to '{}'", choice.name.text)).value;
    const Value is_legal =
        ir.apply(Op::Or, {ir.equals(given, ir::kNone), ir.load(legal, emitter.surely(given))});
    emitter.fail_if(ir.negate(is_legal), given, answer.span, "This policy answers ",
                    emitter.model.vocabulary.format_of(options.member),
                    ", which is not open to it. For a preference, write 'first where ...'.");
  }
  demand_may_know(emitter, side.value, answer.span, "Choosing by this policy");
  return given;
}

/// A policy that reads its options' secrets is sound if they are all the chooser's own.
Value consult_policy(Emitter& emitter, const Expr& choice, const Typed& side, const List& options,
                     int32_t legal, std::optional<int32_t> owners) {
  ir::Builder& ir = emitter.ir;
  const List all = all_values(emitter, options.member, options.domain);
  if (!owners) return follow_policy(emitter, choice, side, options, all, legal);
  const std::optional<Typed> plain = emitter.unless_refused<Mistake>([&] {
    const Restore strict(emitter.model.bears_leaks, false);
    return Typed{options.member, follow_policy(emitter, choice, side, options, all, legal)};
  });
  if (plain) return plain->value;
  const Restore stream(emitter.stream, ir::Stream::Policies);
  all.visit_each([&](const Typed& option, Value) {
    const Value is_own = ir.apply(Op::Equal, {ir.lookup(*owners, option.value), side.value});
    emitter.fail_if(
        ir.apply(Op::And, {ir.load(legal, option.value), ir.negate(is_own)}), option.value,
        choice.span, "Choosing by this policy would give away a secret of ",
        emitter.model.vocabulary.format_of(options.member), ", which belongs to another side.");
  });
  return follow_policy(emitter, choice, side, options, owned_by(emitter, all, *owners, side.value),
                       legal);
}

/// The entity that the rule is dealing with. The chooser itself goes without saying.
std::optional<Typed> concerned_in(const Emitter& emitter, const Typed& side) {
  const std::optional<Typed>& actor = emitter.scope.actor;
  return actor && !actor->type.is_entity(side.type.subject) ? actor : std::nullopt;
}

/// The same choice comes up for each die of a throw, so the question says which is meant.
void ask_about_die(Emitter& emitter, const Expr& choice, const Typed& side) {
  const std::optional<DieInHand> die = die_in_hand(emitter);
  if (!die) return;
  ir::Builder& ir = emitter.ir;
  std::string name = choice.name.text;
  std::ranges::replace(name, '_', ' ');
  const Value is_seen = ir.apply(Op::Or, {ir.equals(die->knowers, ir::kEveryone),
                                          ir.apply(Op::Equal, {die->knowers, side.value})});
  ir.when(is_seen, [&] {
    Saying question = emitter.saying() << "choose " << name;
    if (const auto entity = concerned_in(emitter, side)) question << " for " << *entity << ",";
    emitter.say(ir::Message::Channel::Worded, side.value,
                question << " for the die that shows " << die->face, choice.span);
  });
}

/// Only the chooser hears the question, so it can speak of what that side alone knows.
void announce_choice(Emitter& emitter, const Expr& choice, const Typed& side) {
  using Channel = ir::Message::Channel;
  list_names_in_force(emitter, choice.span);
  Saying about = emitter.saying() << choice.name.text;
  if (const auto entity = concerned_in(emitter, side)) about << *entity;
  emitter.say(Channel::Put, side.value, about, choice.span);
  const Expr& words = find_policy(emitter.model, choice.name).as<syntax::Policy>()->asking;
  if (!words) {
    ask_about_die(emitter, choice, side);
    return;
  }
  const Restore secrets(emitter.secrets);
  const Restore observer(emitter.observer, std::string("A question"));
  const Restore purpose(emitter.purpose, Purpose::Observation);
  const Restore scope(emitter.scope);
  emitter.scope.side = side;
  const auto ask = [&] {
    const Saying question = lower_message(emitter, words);
    demand_may_know(emitter, side.value, words.span, "Asking this");
    emitter.say(Channel::Worded, side.value, question, choice.span);
    return side;
  };
  if (words.span.file == choice.span.file) {
    ask();
  } else {
    // A file that builds on another can put its choices where the question's names are not in
    // force.
    emitter.unless_refused<Mistake>(ask);
  }
}

Typed choose_one(Emitter& emitter, const Expr& choice, const Typed& side, const List& options) {
  const auto& parts = choice.parts<form::Choice>();
  ir::Builder& ir = emitter.ir;
  Model& model = emitter.model;
  const int32_t legal = add_marks(emitter, options, choice.name.text, choice.span);
  const std::optional<int32_t> owners = owners_of(emitter, choice, options);
  bool may_be_own = false;
  const Value any = ir.local(0);
  options.visit_each([&](const Typed& option, Value) {
    if (owners) {
      may_be_own |=
          ir.known(ir.apply(Op::Equal, {ir.lookup(*owners, option.value), side.value})) != 0;
    }
    ir.store(legal, option.value, ir.constant(1));
    ir.fold(Op::Maximum, any, ir.constant(1));
  });
  demand_may_know(emitter, side.value, choice.span, "Putting this choice");

  const Value has_options = parts.options ? ir.get(any) : ir.constant(1);
  const int32_t id = ir::append(
      model.program.choices,
      {choice.name.text, legal, model.vocabulary.format_of(options.member), parts.may_decline});
  std::vector<Outline::Choice>& outlined = model.outline.choices;
  if (std::ranges::count(outlined, choice.name.text, &Outline::Choice::name) == 0) {
    outlined.push_back({{choice.name.text, options.member}, parts.may_decline});
  }
  const Value chosen = emitter.guarded(has_options, [&] {
    // The policy's reasons are the side's own, but its answer is as public as the choice is.
    const size_t before_policy = emitter.secrets.size();
    note_secret(emitter, choice.name.text, side.value);
    const Value policy =
        consult_policy(emitter, choice, side, options, legal, may_be_own ? owners : std::nullopt);
    emitter.secrets.resize(before_policy);
    announce_choice(emitter, choice, side);
    ir.at(choice.span);
    const ir::Range range{0, options.domain - 1, parts.may_decline};
    return ir.emit(
        {.op = Op::Choose, .operands = {side.value, policy}, .subject = id, .range = range});
  });
  clear_marks(emitter, options, legal);

  const Typed result{options.member.or_none(static_cast<bool>(parts.options)),
                     ir.select(has_options, chosen, ir.constant(ir::kNone))};
  note_chance(emitter);
  if (parts.secretly) note_secret(emitter, choice.name.text, side.value);
  ir.when(has_options, [&] {
    Saying account = emitter.saying();
    if (const auto entity = concerned_in(emitter, side)) account << *entity << ": ";
    emitter.explain(account << side << " chooses " << choice.name.text << ": " << result,
                    choice.span);
  });
  return result;
}

Typed lower_chooser(Emitter& emitter, const Expr& choice) {
  emitter.model.choices.insert(choice.name.text);
  emitter.demand_rule(choice.span, "put a choice");
  return lower_side(emitter, choice.parts<form::Choice>().side, "Whoever chooses");
}

}  // namespace

Typed lower_choice(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Choice>();
  if (parts.count) throw list_for_value(emitter, expr.span, nullptr);
  const Typed side = lower_chooser(emitter, expr);
  return choose_one(
      emitter, expr, side,
      parts.options ? lower_list(emitter, parts.options) : all_values(emitter, Type::yes_no(), 2));
}

List lower_several_choices(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Choice>();
  const Typed side = lower_chooser(emitter, expr);
  if (!parts.options) {
    throw Mistake(Code::Syntax, expr.span,
                  "Say what these are chosen from, with 'from' and a list.");
  }
  const Value count =
      lower_as(emitter, parts.count, Type::number({0, limits::kRepeats}), "The number to choose")
          .value;
  const List options = lower_list(emitter, parts.options);

  List chosen = options;
  chosen.name = {};
  chosen.is_reordered = true;
  chosen.fewest = 0;
  chosen.visit_each = [&emitter, &expr, side, count, options,
                       scope = emitter.scope](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    const int32_t taken = add_marks(emitter, options, expr.name.text + " so far", expr.span);
    const List left = filtered(emitter, options, [&ir, taken](const Typed& option) {
      return ir.negate(ir.load(taken, option.value));
    });
    const Value going = ir.local(1, ir::Range::yes_or_no());
    const auto choose_next = [&] {
      Typed next;
      {
        const Restore inner(emitter.scope, scope);
        next = choose_one(emitter, expr, side, left);
      }
      const Value has_one = ir.negate(ir.equals(next.value, ir::kNone));
      ir.set(going, has_one);
      ir.when(has_one, [&] {
        const Value option = emitter.surely(next.value);
        ir.store(taken, option, ir.constant(1));
        visit({options.member, option}, ir.constant(1));
      });
    };
    emitter.enclosing([&] {
      ir.repeat(count,
                [&](Value) { emitter.unless_left([&] { ir.when(ir.get(going), choose_next); }); });
    });
    clear_marks(emitter, options, taken);
  };
  return chosen;
}

}  // namespace muster
