#include "compiler/lower/values/lists.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/choices.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"
#include "compiler/lower/values/names.h"
#include "compiler/lower/values/names_in_force.h"
#include "compiler/lower/values/ordering.h"
#include "compiler/lower/values/rerolls.h"
#include "compiler/lower/values/throws.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using Base = Type::Base;

/// Leaves out the spare entities that have not been made yet.
List only_present(Emitter& emitter, List list) {
  Model& model = emitter.model;
  const Kind& kind = model.kinds[list.member.subject];
  if (kind.made == ir::kNoId) return list;
  std::vector<int32_t> groups(kind.lines.size());
  std::vector<int32_t> ranks(kind.lines.size(), -1);
  for (int32_t spare = 0; kind.first_spare + spare < std::ssize(ranks); ++spare) {
    groups[kind.first_spare + spare] = spare / kind.group_size;
    ranks[kind.first_spare + spare] = spare % kind.group_size;
  }
  const int32_t group = model.storage.column("group of spare", groups);
  const int32_t rank = model.storage.column("rank of spare", ranks);
  return filtered(emitter, std::move(list),
                  [&ir = emitter.ir, made = kind.made, group, rank](const Typed& entity) {
                    const Value place = ir.lookup(rank, entity.value);
                    return ir.apply(Op::Less,
                                    {place, ir.load(made, ir.lookup(group, entity.value))});
                  });
}

List entities_of(Emitter& emitter, int32_t kind) {
  return only_present(emitter, all_values(emitter, emitter.model.vocabulary.entity_type(kind),
                                          emitter.model.program.kinds[kind].size()));
}

List lower_owned(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Of>();
  Model& model = emitter.model;

  if (!parts.kind.is<form::Word>())
    throw Mistake(Code::Syntax, parts.kind.span, "Before 'of' comes the name of a kind.");
  demand_kind_before_of(model, expr);
  const int32_t kind = model.kinds.id_of(parts.kind.name);
  const Typed given = lower(emitter, parts.owner);
  if (given.type.base != Base::Entity) {
    throw Mistake(Code::WrongType, parts.owner.span,
                  "After 'of' comes a side or another owner, but this is {}.",
                  model.vocabulary.describe(given.type));
  }
  const Typed owner = demand_value(emitter, given, parts.owner.span);
  const Field& link = model.fields.link(kind, owner.type.subject, expr.span);
  List list =
      all_values(emitter, model.vocabulary.entity_type(kind), model.program.kinds[kind].size());
  if (link.column == ir::kNoId || link.known_to != ir::kNoId ||
      !link.type.is_entity(owner.type.subject)) {
    return filtered(emitter, only_present(emitter, list),
                    [&emitter, &link, owner, span = expr.span](const Typed& entity) {
                      const auto [theirs, wanted] =
                          unify(emitter, read_field(emitter, link, entity, span), owner, span);
                      return emitter.ir.apply(Op::Equal, {theirs.value, wanted.value});
                    });
  }
  list.visit_each = [&emitter, type = list.member, column = link.column,
                     owner](const List::Visit& visit) {
    emitter.enclosing([&] {
      emitter.ir.each_owned(type.subject, column, owner.value,
                            [&](Value entity) { visit({type, entity}, emitter.ir.constant(1)); });
    });
  };
  return only_present(emitter, list);
}

List lower_numbers(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Numbers>();
  ir::Builder& ir = emitter.ir;
  const Value low = lower_number(emitter, parts.low).value;
  const Value high = lower_number(emitter, parts.high).value;
  const Value length = ir.apply(
      Op::Maximum,
      {ir.apply(Op::Add, {ir.apply(Op::Subtract, {high, low}), ir.constant(1)}), ir.constant(0)});
  const std::string too_long =
      fmt::format("A list of numbers can be at most {} long.", limits::kRepeats);
  if (ir.range(length).low > limits::kRepeats) {
    emitter.model.diagnostics.warn(Code::Limit, expr.span,
                                   too_long + " A game that gets here stops.");
  }
  const Value count = emitter.check(length, {0, limits::kRepeats}, expr.span, too_long);
  const int32_t top = std::max(ir.range(high).high, ir.range(low).low);
  List list{Type::number(), ir.range(count).high,
            ir.range(low).low >= 0 && top < limits::kRepeats ? top + 1 : 0};
  list.fewest = ir.range(count).low;
  list.values = {ir.range(low).low, top};
  list.visit_each = [&emitter, low, count, top](const List::Visit& visit) {
    ir::Builder& inner = emitter.ir;
    emitter.enclosing([&] {
      inner.repeat(count, [&](Value offset) {
        visit({Type::number(), inner.apply(Op::Minimum, {inner.apply(Op::Add, {low, offset}),
                                                         inner.constant(top)})},
              inner.constant(1));
      });
    });
  };
  return list;
}

/// Visits values that have been worked out already, in one loop.
List list_of_values(Emitter& emitter, const Type& type, std::vector<Value> values) {
  List list{type, std::ssize(values)};
  list.fewest = list.most;
  ir::Range all = emitter.ir.range(values.front());
  for (const Value value : values) all = all.joined(emitter.ir.range(value));
  list.values = all;
  list.visit_each = [&emitter, type, values = std::move(values)](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    emitter.enclosing([&] {
      ir.repeat(ir.constant(static_cast<int32_t>(values.size())), [&](Value at) {
        Value member = values.front();
        for (int32_t other = 1; other < std::ssize(values); ++other) {
          member = ir.select(ir.equals(at, other), values[other], member);
        }
        visit({type, member}, ir.constant(1));
      });
    });
  };
  return list;
}

/// Words that mean nothing else are new ones, so that a choice can name its own options.
List lower_one_of(Emitter& emitter, const Expr& expr) {
  const std::vector<Expr>& written = expr.parts<form::OneOf>().options;
  if (std::ranges::all_of(written, [&](const Expr& option) {
        return option.is<form::Word>() && !is_declared(emitter, option.name);
      })) {
    std::vector<std::string> words;
    for (const Expr& option : written) {
      if (std::ranges::count(words, option.name.text) == 0) words.push_back(option.name.text);
    }
    return all_values(emitter, Type::one_of(words), static_cast<int32_t>(words.size()));
  }
  std::vector<Typed> options;
  options.reserve(written.size());
  for (const Expr& option : written) {
    options.push_back(demand_value(emitter, lower(emitter, option), option.span));
  }
  Typed widest = options.front();
  for (const Typed& option : options) widest = unify(emitter, widest, option, expr.span).first;
  std::vector<Value> values;
  values.reserve(options.size());
  for (const Typed& option : options) {
    values.push_back(unify(emitter, widest, option, expr.span).second.value);
  }
  if (widest.type.base != Base::Entity && widest.type.base != Base::Word) {
    return list_of_values(emitter, widest.type, values);
  }
  return filtered(emitter, all_values(emitter, widest.type, widest.type.range.high + 1),
                  [&emitter, values](const Typed& member) {
                    Value found = emitter.ir.constant(0);
                    for (const Value value : values) {
                      found = emitter.ir.apply(
                          Op::Or, {found, emitter.ir.apply(Op::Equal, {member.value, value})});
                    }
                    return found;
                  });
}

/// Runs later with the definitions that are open now, so that one that uses itself is still caught.
List within_definition(Emitter& emitter, List list) {
  list.visit_each = [&emitter, inner = list.visit_each,
                     open = emitter.expanding](const List::Visit& visit) {
    const auto outside = emitter.expanding;
    const Restore inside(emitter.expanding, open);
    inner([&](const Typed& member, Value copies) {
      const Restore back(emitter.expanding, outside);
      visit(member, copies);
    });
  };
  list.name = {};
  return list;
}

std::optional<List> lower_named_list(Emitter& emitter, const Expr& expr) {
  Model& model = emitter.model;
  if (const auto place = find_place(emitter, expr)) {
    if (!place->field->is_derived()) {
      return list_of_value(emitter, read_field(emitter, *place->field, place->entity, expr.span),
                           expr.span);
    }
    const Expansion inside(emitter, *place->field->declaration,
                           Scope{nullptr, std::nullopt, emitter.scope.actor}.about(place->entity),
                           expr.span);
    return within_definition(emitter, lower_list(emitter, place->field->syntax().value));
  }
  if (const Binding* kept = find_kept_list(emitter, expr)) return members_of(emitter, *kept);
  if (expr.is<form::Member>() || emitter.scope.find(expr.name.text) != nullptr) return std::nullopt;
  if (const auto kind = expr.is<form::Word>() ? model.kinds.find(expr.name) : std::nullopt) {
    return entities_of(emitter, *kind);
  }
  const Declaration* declaration = model.globals.find(expr.name);
  if (declaration == nullptr) return std::nullopt;
  if (const auto* function = declaration->as<syntax::Function>()) {
    const Expansion inside(emitter, *declaration,
                           bind_arguments(emitter, expr, function->parameters), expr.span);
    return within_definition(emitter, lower_list(emitter, function->value));
  }
  const auto* alias = declaration->as<syntax::TypeAlias>();
  if (alias == nullptr) return std::nullopt;
  const Type type = model.types.resolve(alias->type).or_none(false);
  if (type.base != Base::Word) {
    throw Mistake(Code::WrongType, expr.span, "Only a type of words, from 'one of', is a list.");
  }
  return all_values(emitter, type, type.range.high + 1);
}

List ranked(Emitter& emitter, const List& list, const Expr& ranking) {
  List best = list;
  best.visit_each = [&emitter, list, &ranking, outer = emitter.scope](const List::Visit& visit) {
    // The list is gone through twice, so chance has no place in it.
    const Purpose outside = emitter.purpose;
    const Restore observer(emitter.observer, std::string("A list 'with highest' or 'with lowest'"));
    const Restore purpose(emitter.purpose, std::min(outside, Purpose::Observation));
    const auto rank = [&](const Typed& member) {
      const Restore inner(emitter.scope, scope_for(outer, list, member));
      return lower(emitter, ranking.parts<form::Ranking>().value);
    };
    const Value top =
        extreme_of(emitter, list, rank, ranking.name.text == "highest", ranking.span).value;
    list.visit_each([&](const Typed& member, Value copies) {
      emitter.ir.when(emitter.ir.apply(Op::Equal, {rank(member).value, top}), [&] {
        const Restore back(emitter.purpose, outside);
        visit(member, copies);
      });
    });
  };
  return best;
}

}  // namespace

void demand_kind_before_of(Model& model, const Expr& owned) {
  const syntax::Name& word = owned.parts<form::Of>().kind.name;
  if (model.kinds.find(word)) return;
  if (word.text == "order") {
    throw Mistake(Code::Ambiguous, owned.span,
                  "Say which comes first, with 'in order of highest' or 'in order of lowest'.");
  }
  if (word.text == "remainder") {
    throw Mistake(Code::Syntax, owned.span,
                  "Write 'remainder of a / b', with brackets round a sum.");
  }
  if (is_among(word.text, {"highest", "lowest"})) {
    throw Mistake(Code::Syntax, owned.span,
                  "To reach one die of a throw, write 'die 2 of (3d6 in order of {} it)'.",
                  word.text);
  }
  if (word.text == "total")
    throw Mistake(Code::Syntax, owned.span, "Write 'total it among' and a list or a throw.");
  if (is_among(word.text, {"number", "count"}))
    throw Mistake(Code::Syntax, owned.span, "Write 'count(...)', with the list in the brackets.");
  if (is_among(word.text, {"lesser", "greater"}))
    throw Mistake(Code::Syntax, owned.span, "Write 'the {} of a and b'.", word.text);
}

NotOneValue list_for_value(const Emitter& emitter, Span list, const Type* wanted) {
  constexpr size_t kLongestQuoted = 40;
  std::string_view text = emitter.model.sources.text(list);
  if (text.size() > kLongestQuoted || text.find('\n') != std::string_view::npos) text = "...";
  const Base base = wanted == nullptr ? Base::None : wanted->base;
  std::string advice = fmt::format(
      "Write 'count({0})' for how many, 'first {0}' or 'random {0}' for one, or 'for name in {0}' "
      "to go through them.",
      text);
  if (base == Base::YesNo) {
    advice = fmt::format(
        "Write 'any {0}' to ask whether there is one, or 'no {0}' to ask whether there is none.",
        text);
  }
  if (base == Base::Number) {
    advice = fmt::format(
        "Write 'count({0})' for how many there are, or 'total' and a value 'among {0}'.", text);
  }
  if (base == Base::Entity || base == Base::Word)
    advice = fmt::format("Write 'first {0}' or 'random {0}' to take one.", text);
  return NotOneValue(
      {Code::WrongType, list, "One value is needed here, and this can be several. {}", advice});
}

Scope scope_for(const Scope& outer, const List& list, const Typed& member) {
  Scope scope = outer.with(
      {.name = list.name.text, .typed = member, .lends_fields = true, .declared = list.name.span});
  if (member.type.base == Base::Entity) scope.actor = member;
  return with_die_in_hand(std::move(scope), list, member);
}

List all_values(Emitter& emitter, const Type& type, int32_t count) {
  List list{type, count, std::max(count, 1)};
  list.visit_each = [&emitter, type, count](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    const auto body = [&](Value member) { visit({type, member}, ir.constant(1)); };
    emitter.enclosing([&] {
      type.base == Base::Entity ? ir.each(type.subject, body) : ir.repeat(ir.constant(count), body);
    });
  };
  return list;
}

List dice_in_turn(Emitter& emitter, Value count, const Expr& die) {
  const Declaration* declared = emitter.model.globals.find(die.name.text);
  List list{declared == nullptr ? Type::number() : emitter.model.custom_dice.of(*declared).type,
            emitter.ir.range(count).high};
  list.fewest = emitter.ir.range(count).low;
  list.values = range_of_die(emitter.model, die.name);
  list.die = die.name.text;
  list.visit_each = [&emitter, count, die](const List::Visit& visit) {
    emitter.enclosing([&] {
      emitter.ir.repeat(
          count, [&](Value) { visit(lower_dice(emitter, die, true), emitter.ir.constant(1)); });
    });
  };
  return list;
}

List with_at_most(List list, ir::Range count) {
  list.most = std::min<int64_t>(list.most, count.high);
  list.fewest = std::min<int64_t>(list.fewest, count.low);
  return list;
}

List one_by_one(Emitter& emitter, List list) {
  if (!list.is_bunched) return list;
  list.is_bunched = false;
  list.visit_each = [&ir = emitter.ir, inner = list.visit_each](const List::Visit& visit) {
    inner([&](const Typed& member, Value copies) {
      ir.repeat(copies, [&](Value) { visit(member, ir.constant(1)); });
    });
  };
  return list;
}

List filtered(Emitter& emitter, List list, std::function<Value(const Typed&)> keep) {
  list.fewest = 0;
  list.visit_each = [&emitter, inner = list.visit_each,
                     keep = std::move(keep)](const List::Visit& visit) {
    inner([&](const Typed& member, Value copies) {
      emitter.ir.when(keep(member), [&] { visit(member, copies); });
    });
  };
  return list;
}

List selected(Emitter& emitter, List list, const Expr& selection) {
  const auto& parts = selection.parts<form::Selection>();
  if (selection.name) list.name = selection.name;
  if (parts.condition || parts.ranking) {
    list = one_by_one(emitter, std::move(list));
    list.fewest = 0;
  }
  if (const Expr& condition = parts.condition) {
    list.visit_each = [&emitter, inner = list, &condition,
                       outer = emitter.scope](const List::Visit& visit) {
      inner.visit_each([&](const Typed& member, Value copies) {
        emitter.unless_left([&] {
          when_holds(emitter, condition, scope_for(outer, inner, member),
                     [&] { visit(member, copies); });
        });
      });
    };
  }
  if (parts.ranking) list = ranked(emitter, list, parts.ranking);
  return parts.order ? in_order_of(emitter, list, parts.order) : list;
}

List lower_list(Emitter& emitter, const Expr& expr) {
  const auto nesting = emitter.model.effort.nest();
  emitter.model.effort.count_part(expr.span);
  if (const auto* selection = expr.as<form::Selection>())
    return selected(emitter, lower_list(emitter, selection->list), expr);
  if (const Expr best = as_best(emitter.model, expr)) return lower_best(emitter, best);
  if (expr.is<form::Reroll, form::Explode>()) return lower_thrown_again(emitter, expr);
  if (expr.is<form::Of>()) return lower_owned(emitter, expr);
  if (expr.is<form::Few>() && !picks_one_die(emitter, expr)) return lower_few(emitter, expr);
  if (expr.is<form::Numbers>()) return lower_numbers(emitter, expr);
  if (expr.is<form::OneOf>()) return lower_one_of(emitter, expr);
  if (expr.is<form::Arithmetic>()) {
    if (expr.name.text == "-" && expr.parts<form::Arithmetic>().left.is<form::Number>()) {
      throw Mistake(Code::Syntax, expr.span,
                    "Outside a table, this would subtract. A list of numbers is written '1 to 3'.");
    }
    throw Mistake(
        Code::Syntax, expr.span,
        "A list cannot be added to. To calculate with a count or a total, put that in brackets.");
  }
  if (is_pool(emitter, expr))
    return dice_in_turn(emitter, pool_size(emitter, expr), die_of_pool(expr));
  if (expr.is<form::Choice>() && expr.parts<form::Choice>().count)
    return lower_several_choices(emitter, expr);
  if (expr.is<form::Word, form::Member, form::Call>()) {
    if (auto list = lower_named_list(emitter, expr)) return *list;
  }
  return list_of_value(emitter, lower(emitter, expr), expr.span);
}

List list_of_value(Emitter& emitter, const Typed& value, Span span) {
  if (value.type.base == Base::Pile) return cards_in(emitter, value, true);
  if (!value.throws.empty()) {
    List faces = list_of_values(emitter, value.type, faces_of(emitter, value));
    faces.die = die_of_throw(emitter.model, value);
    return faces;
  }
  if (value.type.base == Base::None || value.type.base == Base::YesNo ||
      (value.type.is_quantity() && !value.type.range.optional &&
       !emitter.ir.range(value.value).optional)) {
    throw Mistake(Code::WrongType, span, "This is {}, where a list is needed.",
                  emitter.model.vocabulary.describe(value.type));
  }
  List list{value.type.or_none(false), 1, value.type.is_quantity() ? 0 : value.type.range.high + 1};
  list.visit_each = [&emitter, type = list.member, single = value.value](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    emitter.enclosing([&] {
      ir.when(ir.negate(ir.equals(single, ir::kNone)),
              [&] { visit({type, emitter.surely(single)}, ir.constant(1)); });
    });
  };
  return list;
}

}  // namespace muster
