#include "compiler/lower/outputs/queries.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/constants.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/messages.h"
#include "compiler/lower/values/odds.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using Base = Type::Base;
using QuerySort = Outline::Query::Sort;

/// Writes one form of a query.
class FormWriter {
 public:
  /// With `by_fields`, the first entity among the parameters is given by its fields.
  FormWriter(Steps& steps, const std::string& name, bool by_fields)
      : emitter(steps.emitter_for(ir::kNoId, Purpose::Rule)), by_fields_(by_fields) {
    emitter.rule = name;
    emitter.is_query = true;
  }

  Typed add_parameter(const std::string& name, const Type& type) {
    if (type.base == Base::Pile) {
      is_callable_ = false;
      return discards_of(emitter, deck_pile(emitter, type.subject, {}, emitter.ir.constant(0)));
    }
    has_second_form |= type.base == Base::Entity && !type.range.optional;
    if (type.base != Base::Entity || type.range.optional || std::exchange(has_entity_, true) ||
        !by_fields_) {
      return emitter.parameter(add_input(name, type, std::nullopt), type);
    }
    const Value entity = emitter.ir.placeholder(type.range);
    emitter.supplied_field = [this, entity, name](const Field& field, Value of) {
      return of == entity ? std::optional(supply(field, name)) : std::nullopt;
    };
    return {type, entity};
  }

  /// The side in hand comes last, and is dropped again if nothing uses it.
  void bind(const std::vector<syntax::Parameter>& parameters) {
    for (const syntax::Parameter& parameter : parameters) {
      emitter.scope = emitter.scope.with(
          {.name = parameter.name.text,
           .typed = add_parameter(parameter.name.text, emitter.model.types.resolve(parameter.type)),
           .declared = parameter.name.span});
    }
    const Type side = emitter.model.vocabulary.entity_type(ir::kSideKind);
    side_in_hand_ = add_input(is_taken("side") ? "this side" : "side", side, std::nullopt);
    emitter.scope.side = emitter.parameter(side_in_hand_, side);
  }

  /// Odds are given by their heading, or in a second form by the two strengths. Both take a shift.
  Typed add_key(const Table& table, const Table::Key& key) {
    has_second_form |= !key.odds.empty();
    if (key.odds.empty() || has_odds_) return add_parameter(key.name, key.type);
    has_odds_ = true;
    const auto input = [&](const std::string& name, const Type& type,
                           std::optional<int32_t> usual) {
      return emitter
          .parameter(add_input(is_taken(name) ? key.name + "." + name : name, type, usual), type)
          .value;
    };
    if (!by_fields_) {
      const Typed heading = add_parameter(key.name, key.type);
      return shifted_column(emitter, table, key, heading, input("shift", shift_type(), 0),
                            table.declaration->name.span);
    }
    const AttackOdds odds{input("attack", strength_type(), std::nullopt),
                          input("defence", strength_type(), std::nullopt),
                          input("shift", shift_type(), 0)};
    return column_for(emitter, table, key, odds, table.declaration->name.span);
  }

  /// A list can be checked, but a tool cannot be given one.
  void give_value_of(const std::string& name, const Expr& value) {
    if (const auto one =
            emitter.unless_refused<NotOneValue>([&] { return lower(emitter, value); })) {
      give(name, *one, value.span);
      return;
    }
    emitter.ir.discarding([&] {
      if (!lower_if_odds(emitter, value))
        lower_list(emitter, value).visit_each([](const Typed&, Value) {});
    });
  }

  /// A row of a table gives all of its columns.
  void give(const std::string& name, const Typed& result, Span span) {
    if (result.type.base != Base::Row) {
      is_callable_ &= result.type.base != Base::Pile;
      results.push_back({name, result.type.or_none(emitter.ir.range(result.value).may_be_none())});
      values_.push_back(result.value);
      return;
    }
    const Typed row = demand_value(emitter, result, span);
    for (const Table::Column& column : emitter.model.tables[row.type.subject].columns) {
      give(column.name, row_cell(emitter, row, {column.name, span}), span);
    }
  }

  std::optional<Outline::Form> finish() {
    Model& model = emitter.model;
    if (!is_callable_ || values_.empty() || emitter.ir.was_used() ||
        model.diagnostics.has_errors() || (by_fields_ && fields_.empty() && !has_odds_)) {
      return std::nullopt;
    }
    emitter.say(ir::Message::Channel::Asked, who_knows(emitter), emitter.saying(), {});
    ir::Function function = emitter.finish(values_);
    function.name = "query " + emitter.rule + (by_fields_ ? " by fields" : "");
    const auto reads_side = [&](const ir::Instruction& instruction) {
      return instruction.op == ir::Op::Parameter && instruction.subject == side_in_hand_;
    };
    if (side_in_hand_ != ir::kNoId && std::ranges::none_of(function.code, reads_side)) {
      inputs_.erase(inputs_.begin() + side_in_hand_);
    }
    return Outline::Form{inputs_, ir::append(model.program.entries,
                                             {ir::Entry::Role::Query, emitter.rule, function})};
  }

  Emitter emitter;
  std::vector<Outline::Named> results;
  bool has_second_form = false;

 private:
  bool is_taken(const std::string& name) const {
    return std::ranges::count(inputs_, name, &Outline::Input::name) > 0;
  }

  int32_t add_input(const std::string& name, const Type& type, std::optional<int32_t> usual) {
    return ir::append(
        inputs_, {{name, type}, ir::Op::Parameter, static_cast<int32_t>(inputs_.size()), usual});
  }

  Typed supply(const Field& field, const std::string& entity) {
    const auto [known, is_new] = fields_.try_emplace(&field);
    if (is_new) {
      const bool is_shared =
          is_taken(field.name()) || emitter.model.globals.find(field.name()) != nullptr;
      known->second = add_input(is_shared ? entity + "." + field.name() : field.name(), field.type,
                                usual_value(emitter.model, field));
    }
    return emitter.parameter(known->second, field.type);
  }

  bool by_fields_;
  bool is_callable_ = true;
  bool has_entity_ = false;
  bool has_odds_ = false;
  int32_t side_in_hand_ = ir::kNoId;
  std::vector<Outline::Input> inputs_;
  std::map<const Field*, int32_t> fields_;
  std::vector<Value> values_;
};

/// A row that stands for an entity has no name for a message to give.
Expr without_name(const Expr& message) {
  form::Text text = message.parts<form::Text>();
  bool has_begun = false;
  for (Expr& part : text.pieces) {
    if (part.is<form::This>() || (part.is<form::Word>() && part.name.text == "name")) {
      part = {form::Prose{}, part.span, {has_begun ? "this row" : "This row", part.span}};
    }
    has_begun |= !part.is<form::Prose>() || !part.name.text.empty();
  }
  return {std::move(text), message.span};
}

class QueryWriter {
 public:
  QueryWriter(Model& model, Steps& steps) : model_(&model), steps_(&steps) {}

  void write(const Declaration& declaration) {
    const auto* field = declaration.as<syntax::Field>();
    if (declaration.as<syntax::Table>() != nullptr) {
      write_table(declaration);
    } else if (const auto* function = declaration.as<syntax::Function>()) {
      add(declaration.name.text, QuerySort::Definition, [&](FormWriter& form) {
        form.bind(function->parameters);
        form.emitter.expanding = {&declaration};
        form.give_value_of(declaration.name.text, function->value);
      });
    } else if (const auto* action = declaration.as<syntax::Action>()) {
      check_action(declaration, *action);
    } else if (const auto* requirement = declaration.as<syntax::Requirement>()) {
      write_requirement(declaration.name, *requirement);
    } else if (field != nullptr && field->role == syntax::Field::Role::Derived) {
      add(field->kind.text + "." + declaration.name.text, QuerySort::Definition,
          [&](FormWriter& form) {
            form.emitter.scope = Scope{}.about(subject_of(form, field->kind));
            form.emitter.expanding = {&declaration};
            form.give_value_of(declaration.name.text, field->value);
          });
    }
  }

 private:
  void add(const std::string& name, QuerySort sort,
           const std::function<void(FormWriter&)>& write_form) {
    FormWriter declared(*steps_, name, false);
    write_form(declared);
    const auto first = declared.finish();
    if (!first) return;
    Outline::Query query{name, sort, {*first}, declared.results};
    if (declared.has_second_form) {
      FormWriter by_fields(*steps_, name, true);
      write_form(by_fields);
      if (const auto second = by_fields.finish()) {
        query.forms.push_back(*second);
        for (size_t at = 0; at < query.results.size(); ++at) {
          ir::Range& range = query.results[at].type.range;
          range = range.joined(by_fields.results[at].type.range);
        }
      }
    }
    model_->outline.queries.push_back(std::move(query));
  }

  Typed subject_of(FormWriter& form, const syntax::Name& kind) const {
    return form.add_parameter(lower_case(kind.text),
                              model_->vocabulary.entity_type(model_->kinds.id_of(kind)));
  }

  void check_action(const Declaration& declaration, const syntax::Action& action) {
    FormWriter form(*steps_, declaration.name.text, false);
    form.bind(action.parameters);
    form.emitter.expanding = {&declaration};
    if (!model_->performed.contains(&declaration)) {
      form.emitter.ir.discarding([&] { lower_block(form.emitter, action.body); });
    }
  }

  void write_requirement(const syntax::Name& name, const syntax::Requirement& requirement) {
    // Requirements have names of their own, which a table or a definition may share.
    const std::string title =
        (model_->globals.find(name.text) == nullptr ? "" : "require ") + name.text;
    const size_t number = model_->outline.queries.size();
    add(title, QuerySort::Requirement, [&](FormWriter& form) {
      Emitter& emitter = form.emitter;
      if (!requirement.kind) form.bind({});
      if (requirement.kind) {
        const Typed subject = subject_of(form, requirement.kind);
        if (requirement.phase && !subject.type.is_entity(ir::kSideKind)) form.bind({});
        emitter.scope = emitter.scope.about(subject);
      }
      const Expr message =
          emitter.supplied_field ? without_name(requirement.message) : requirement.message;
      form.give("met",
                {Type::yes_no(), refuse_unless(emitter, requirement.condition, message, name.span)},
                name.span);
    });
    if (number < model_->outline.queries.size())
      model_->outline.queries[number].phase = requirement.phase.text;
  }

  void write_table(const Declaration& declaration) {
    const syntax::Name& name = declaration.name;
    const int32_t id = model_->tables.id_of(declaration);
    const Table& table = model_->tables[id];
    const auto keys_of = [&](FormWriter& form) {
      std::vector<Typed> keys;
      keys.reserve(table.keys.size());
      for (const Table::Key& key : table.keys) keys.push_back(form.add_key(table, key));
      return keys;
    };
    const auto give = [&](FormWriter& form, const std::vector<Typed>& keys, const Expr& use) {
      form.bind({});
      form.give(name.text, consult(form.emitter, id, keys, use), name.span);
    };
    add(name.text, QuerySort::Table,
        [&](FormWriter& form) { give(form, keys_of(form), {form::Call{}, name.span, name}); });
    if (!table.syntax().dice) return;

    add(name.text + ".with_roll", QuerySort::Table, [&](FormWriter& form) {
      const std::vector<Typed> keys = keys_of(form);
      const Expr roll = syntax::word({"the roll", name.span});
      form.emitter.scope = form.emitter.scope.with(
          {.name = roll.name.text, .typed = form.add_parameter("roll", Type::number())});
      give(form, keys, {form::RollOn{roll}, name.span, name});
    });
    if (table.syntax().use != syntax::Table::Use::Needing) return;
    add(name.text + ".needs", QuerySort::Table, [&](FormWriter& form) {
      form.give("needs", score_needed(form.emitter, table, keys_of(form), name.span), name.span);
    });
  }

  Model* model_;
  Steps* steps_;
};

void check_declaration(Model& model, const Declaration& declaration) {
  if (declaration.as<syntax::Setting>() != nullptr) model.settings.value(declaration);
  if (declaration.as<syntax::Deck>() != nullptr) model.decks.id_of(declaration);
  if (declaration.as<syntax::CustomDice>() != nullptr) model.custom_dice.of(declaration);
  if (const auto* alias = declaration.as<syntax::TypeAlias>()) model.types.resolve(alias->type);
}

}  // namespace

void lower_queries(Model& model, Steps& steps) {
  for (const Declaration& declaration : model.ruleset.declarations) {
    model.diagnostics.attempt([&] {
      check_declaration(model, declaration);
      QueryWriter(model, steps).write(declaration);
    });
  }
  // A rule with a mistake may have stopped short of its choice.
  if (model.diagnostics.has_errors()) return;
  const std::vector<std::string> choices(model.choices.begin(), model.choices.end());
  for (const auto& [declaration, policy] : model.ruleset.all<syntax::Policy>()) {
    const syntax::Name& name = declaration->name;
    if (!model.choices.contains(name.text)) {
      model.diagnostics.warn(
          Code::UnusedPolicy, name.span,
          fmt::format("No rule has a choice '{}'.{}", name.text, suggestion(name.text, choices)));
    }
  }
}

}  // namespace muster
