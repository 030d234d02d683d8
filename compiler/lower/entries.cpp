#include "compiler/lower/entries.h"

#include <algorithm>

#include "compiler/lower/expressions.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/names.h"
#include "compiler/lower/statements.h"
#include "compiler/lower/tables.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using Role = ir::Entry::Role;
using Base = Type::Base;

ir::Function finished(Emitter& emitter, Value result) {
  ir::Function function = emitter.ir.finish(result);
  ir::remove_dead_code(function);
  return function;
}

void lower_measure(Model& model, const Declaration& declaration) {
  using Timing = ir::Measure::Timing;
  const auto& written = *declaration.as<syntax::Measure>();
  Emitter emitter(model, "measure " + declaration.name.text, Purpose::Observation);
  emitter.observer = "A measure";
  emitter.turns.low = 1;
  ir::Measure measure{declaration.name.text, Timing::AtEnd,
                      written.kind ? model.kind(written.kind) : ir::kNoId};
  if (written.kind) {
    emitter.scope =
        emitter.scope.about(emitter.parameter(0, model.vocabulary.entity_type(measure.kind)));
  }
  if (written.timing == syntax::Measure::Timing::FirstTurnWhen) {
    measure.timing = Timing::FirstTurnWhen;
    measure.format = model.program.intern({.style = ir::Format::Style::Turn});
    measure.function = finished(emitter, lower_condition(emitter, written.value));
    model.measure_types.push_back(Type::number({1, model.program.turns, true}));
  } else {
    const Typed value = lower(emitter, written.value);
    if (value.type.base == Base::Pile || value.type.base == Base::Row) {
      throw Mistake(written.value.span, "A measure is one value, and this is {}.",
                    model.vocabulary.describe(value.type));
    }
    if (written.timing == syntax::Measure::Timing::EachTurn) {
      measure.timing = Timing::EachTurn;
      model.reserve_slots(int64_t{model.program.turns} * model.program.subject_count(measure),
                          declaration.name.span);
    }
    measure.format = model.vocabulary.format_of(value.type);
    measure.function = finished(emitter, value.value);
    model.measure_types.push_back(value.type.or_none());
    if (value.type.is_quantity()) {
      model.measure_types.back().range = ir::Range::any_number().or_none();
    }
  }
  model.program.measures.push_back(std::move(measure));
}

/// A function with the parameters of a definition, and `this side` after them if it is used.
class Query {
 public:
  Query(Schedule& schedule, const std::string& name)
      : emitter(schedule.emitter_for(ir::kNoId, Purpose::Rule)), entry_{Role::Query, name} {}

  Typed add_parameter(const std::string& name, const Type& type) {
    Model& model = emitter.model;
    entry_.parameters.push_back({name, type.storage(), model.vocabulary.format_of(type)});
    if (type.base != Base::Pile) {
      return emitter.parameter(static_cast<int32_t>(entry_.parameters.size()) - 1, type);
    }
    is_callable_ = false;
    return {type, emitter.ir.constant(0), {}, model.decks[type.subject].discards};
  }

  void bind(const std::vector<syntax::Parameter>& parameters) {
    for (const syntax::Parameter& parameter : parameters) {
      emitter.scope = emitter.scope.with(
          {.name = parameter.name.text,
           .typed = add_parameter(parameter.name.text, emitter.model.resolve(parameter.type))});
    }
    emitter.scope.side = add_parameter("side", emitter.model.vocabulary.entity_type(ir::kSideKind));
  }

  /// A list can be checked, but a tool cannot be given one.
  void publish_value_of(const Expr& value) {
    try {
      publish(lower(emitter, value));
    } catch (const ListForValue&) {
      emitter.ir.discarding(
          [&] { lower_list(emitter, value).visit_each([](const Typed&, Value) {}); });
    }
  }

  void publish(const Typed& result) {
    if (!is_callable_ || result.type.base == Base::Pile || emitter.model.diagnostics.has_errors()) {
      return;
    }
    entry_.format = emitter.model.vocabulary.format_of(result.type);
    entry_.function = finished(emitter, result.value);
    entry_.function.name = "query " + entry_.name;
    const auto uses_last = [&](const ir::Instruction& instruction) {
      return instruction.op == ir::Op::Parameter &&
             instruction.subject + 1 == std::ssize(entry_.parameters);
    };
    if (emitter.scope.side && !entry_.parameters.empty() &&
        std::ranges::none_of(entry_.function.code, uses_last)) {
      entry_.parameters.pop_back();
    }
    emitter.model.program.entries.push_back(std::move(entry_));
  }

  Emitter emitter;

 private:
  ir::Entry entry_;
  bool is_callable_ = true;
};

void lower_table_query(Query& query, const Declaration& declaration) {
  Model& model = query.emitter.model;
  const int32_t table = model.table_id(declaration);
  std::vector<Typed> keys;
  for (const Table::Key& key : model.tables[table].keys) {
    keys.push_back(query.add_parameter(key.name, key.type));
  }
  query.bind({});
  const Typed result = consult(query.emitter, table, keys,
                               {Expr::Kind::Call, declaration.name.span, declaration.name});
  if (result.type.base != Base::Row) {
    query.publish(result);
    return;
  }
  query.emitter.ir.discarding([&] {
    for (const Table::Column& column : model.tables[table].columns) {
      row_cell(query.emitter, result, {column.name, declaration.name.span});
    }
  });
  query.publish(row_cell(query.emitter, result, {}));
}

void lower_query(Model& model, Schedule& schedule, const Declaration& declaration) {
  if (declaration.as<syntax::Table>() != nullptr) {
    Query query(schedule, declaration.name.text);
    lower_table_query(query, declaration);
  } else if (const auto* function = declaration.as<syntax::Function>()) {
    Query query(schedule, declaration.name.text);
    query.bind(function->parameters);
    query.emitter.expanding = {&declaration};
    query.publish_value_of(function->value);
  } else if (const auto* action = declaration.as<syntax::Action>()) {
    Query query(schedule, declaration.name.text);
    query.bind(action->parameters);
    query.emitter.expanding = {&declaration};
    if (!model.performed.contains(&declaration)) {
      query.emitter.ir.discarding([&] { lower_block(query.emitter, action->body); });
    }
  } else if (const auto* field = declaration.as<syntax::Field>();
             field != nullptr && field->role == syntax::Field::Role::Derived) {
    Query query(schedule, field->kind.text + "." + declaration.name.text);
    const Typed subject = query.add_parameter(
        lower_case(field->kind.text), model.vocabulary.entity_type(model.kind(field->kind)));
    query.emitter.scope = Scope{}.about(subject);
    query.emitter.expanding = {&declaration};
    query.publish_value_of(field->value);
  }
}

/// The measure that an expression such as `arrival of Guards` names, with its subject.
std::optional<std::pair<int32_t, int32_t>> named_measure(Model& model, const Expr& expr) {
  const Expr& name = expr.kind == Expr::Kind::Of ? expr[0] : expr;
  const auto& measures = model.program.measures;
  const auto found = std::ranges::find(measures, name.name.text, &ir::Measure::name);
  if (name.kind != Expr::Kind::Name || found == measures.end() ||
      found->timing == ir::Measure::Timing::EachTurn) {
    return std::nullopt;
  }
  if ((found->kind == ir::kNoId) == (expr.kind == Expr::Kind::Of)) return std::nullopt;
  const auto number = static_cast<int32_t>(found - measures.begin());
  if (found->kind == ir::kNoId) return std::pair(number, 0);
  const Type subject = model.vocabulary.entity_type(found->kind);
  return std::pair(number, model.constant(expr[1], &subject).value);
}

/// Either one of the ruleset's measures is asked about, or the expression becomes a measure.
void lower_odds_expectation(Model& model, const syntax::Test::Expectation& expectation) {
  const bool is_chance = expectation.kind == syntax::Test::Expectation::Kind::Chance;
  if (expectation.phase) {
    throw Mistake(expectation.phase.span,
                  "Odds are taken after a whole turn, or when the game is over.");
  }
  Expr asked = expectation.condition;
  const bool compares =
      is_chance && (asked.kind == Expr::Kind::Compare || asked.kind == Expr::Kind::Between);
  Expr& measured = compares ? asked.operands.front() : asked;
  auto measure = expectation.turn ? std::nullopt : named_measure(model, measured);
  if (!measure) {
    const auto timing =
        expectation.turn ? syntax::Measure::Timing::EachTurn : syntax::Measure::Timing::AtEnd;
    lower_measure(model,
                  {{fmt::format("expectation {}", model.program.measures.size()), expectation.span},
                   expectation.span,
                   syntax::Measure{timing, {}, measured}});
    measure = {static_cast<int32_t>(model.program.measures.size()) - 1, 0};
  }
  const Type type = model.measure_types[measure->first];
  if (!is_chance && type.base != Base::Number) {
    throw Mistake(measured.span, "Only a number has a mean.");
  }

  Emitter emitter(model, "expectation", Purpose::Constant);
  const Typed value = emitter.parameter(0, type);
  emitter.scope = emitter.scope.with({.name = "the value", .typed = value});
  measured = {Expr::Kind::Name, measured.span, {"the value", measured.span}};
  Value result = value.value;
  if (is_chance) {
    // What never happens is not at most anything, and is no fault to ask about.
    const bool can_be_none = asked.kind == Expr::Kind::Compare && asked.name.text == "is";
    const Value comparable = can_be_none
                                 ? emitter.ir.constant(1)
                                 : emitter.ir.negate(emitter.ir.equals(value.value, ir::kNone));
    result = emitter.ir.apply(
        ir::Op::And,
        {comparable, emitter.guarded(comparable, [&] { return lower_condition(emitter, asked); })});
  }
  model.program.entries.push_back({Role::Expectation,
                                   "",
                                   {},
                                   ir::kNoId,
                                   finished(emitter, result),
                                   measure->first,
                                   measure->second});
}

void check_declaration(Model& model, const Declaration& declaration) {
  if (declaration.as<syntax::Setting>() != nullptr) model.setting(declaration);
  if (declaration.as<syntax::Deck>() != nullptr) model.deck_id(declaration);
  if (declaration.as<syntax::CustomDice>() != nullptr) model.die(declaration);
  if (const auto* alias = declaration.as<syntax::TypeAlias>()) model.resolve(alias->type);
}

}  // namespace

void lower_measures(Model& model) {
  for (const auto& measure : model.ruleset.all<syntax::Measure>()) {
    model.diagnostics.attempt([&] { lower_measure(model, *measure.first); });
  }
  const auto plays = model.ruleset.all<syntax::Play>();
  if (plays.empty() || !plays.front().second->is_cap) return;
  Emitter emitter(model, "measure still_playing", Purpose::Observation);
  const Value playing = model.program.over == ir::kNoId
                            ? emitter.ir.constant(1)
                            : emitter.ir.negate(emitter.load(model.program.over));
  model.measure_types.push_back(Type::yes_no());
  model.program.measures.push_back({"still_playing", ir::Measure::Timing::AtEnd, ir::kNoId,
                                    finished(emitter, playing),
                                    model.vocabulary.format_of(Type::yes_no())});
}

void lower_given(Model& model, Span text) {
  const std::string_view written = model.sources.text(text);
  const std::string_view link = " by turn ";
  const size_t at = std::min(written.rfind(link), written.size());
  syntax::Measure measure{.value = syntax::parse_expression(
                              model.sources, model.sources.span_of(text, written.substr(0, at)))};
  Expr limit{Expr::Kind::Truth, text, {"yes", text}};
  if (at < written.size()) {
    measure.timing = syntax::Measure::Timing::FirstTurnWhen;
    const Expr last = syntax::parse_expression(
        model.sources, model.sources.span_of(text, written.substr(at + link.size())));
    limit = {
        Expr::Kind::Compare, text, {"<=", text}, {{Expr::Kind::Name, text, {"turn", text}}, last}};
  }
  measure.value = {Expr::Kind::And, text, {}, {limit, measure.value}};
  lower_measure(model, {{std::string(written), text}, text, measure});
  model.program.has_given = true;
}

void lower_queries(Model& model, Schedule& schedule) {
  for (const Declaration& declaration : model.ruleset.declarations) {
    model.diagnostics.attempt([&] {
      check_declaration(model, declaration);
      lower_query(model, schedule, declaration);
    });
  }
  // A rule with a mistake may have stopped short of its choice.
  if (model.diagnostics.has_errors()) return;
  const std::vector<std::string> choices(model.choices.begin(), model.choices.end());
  for (const auto& [declaration, policy] : model.ruleset.all<syntax::Policy>()) {
    const syntax::Name& name = declaration->name;
    if (!model.choices.contains(name.text)) {
      model.diagnostics.warn(name.span, fmt::format("No rule has a choice '{}'.{}", name.text,
                                                    suggestion(name.text, choices)));
    }
  }
}

void lower_requirements(Model& model) {
  for (const auto& entry : model.ruleset.all<syntax::Requirement>()) {
    const syntax::Requirement& requirement = *entry.second;
    const syntax::Name& name = entry.first->name;
    if (requirement.phase) continue;
    model.diagnostics.attempt([&] {
      Emitter emitter(model, "require " + name.text, Purpose::Observation);
      ir::Entry made{Role::Requirement, name.text, {}, model.vocabulary.format_of(Type::yes_no())};
      if (requirement.kind) {
        const Type subject = model.vocabulary.entity_type(model.kind(requirement.kind));
        emitter.scope = emitter.scope.about(emitter.parameter(0, subject));
        made.parameters = {{lower_case(requirement.kind.text), subject.range,
                            model.vocabulary.format_of(subject)}};
      }
      made.function = finished(
          emitter, refuse_unless(emitter, requirement.condition, requirement.message, name.span));
      model.program.entries.push_back(std::move(made));
    });
  }
}

void lower_expectations(Model& model, const syntax::Test& test) {
  for (const syntax::Test::Expectation& expectation : test.expectations) {
    if (!expectation.condition) continue;
    model.diagnostics.attempt([&] {
      if (expectation.figure) {
        lower_odds_expectation(model, expectation);
        return;
      }
      Emitter emitter(model, "expectation", Purpose::Observation);
      emitter.observer = "An expectation";
      const Value holds = lower_condition(emitter, expectation.condition);
      // A failure says what each thing that was compared turned out to be.
      const std::function<void(const Expr&)> show = [&](const Expr& expr) {
        if (expr.kind == Expr::Kind::And || expr.kind == Expr::Kind::Not) {
          std::ranges::for_each(expr.operands, show);
        }
        if (expr.kind != Expr::Kind::Compare && expr.kind != Expr::Kind::Between &&
            expr.kind != Expr::Kind::Holds) {
          return;
        }
        Expr text{Expr::Kind::Text,
                  expr.span,
                  {},
                  {{Expr::Kind::Prose,
                    expr.span,
                    {std::string(model.sources.text(expr[0].span)) + " is ", {}}},
                   expr[0]}};
        emitter.say(ir::Message::Channel::Refused, emitter.ir.constant(ir::kUmpireOnly),
                    lower_message(emitter, text), expr.span);
      };
      emitter.ir.when(emitter.ir.negate(holds), [&] { show(expectation.condition); });
      model.program.entries.push_back({Role::Expectation,
                                       "",
                                       {},
                                       model.vocabulary.format_of(Type::yes_no()),
                                       finished(emitter, holds)});
    });
  }
}

}  // namespace muster
