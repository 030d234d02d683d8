#include "compiler/grid/inline_rows.h"
#include "compiler/source/text.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {

void TreeBuilder::define(Declarations& into, P::DefinitionContext* context) {
  const auto add_fields = [&](const Name& kind, P::FieldsContext* fields) {
    if (fields == nullptr) return;
    for (auto* each_field : fields->field()) into.push_back(field(kind, each_field));
  };
  if (auto* kind = as<P::KindContext>(context)) {
    into.push_back({name(kind->name()), span(kind), Kind{}});
    add_fields(name(kind->name()), kind->fields());
  } else if (auto* more = as<P::MoreFieldsContext>(context)) {
    Name owner = name(more->name());
    if (owner.text == "side") owner.text = "Side";
    if (has(more->field())) into.push_back(field(owner, more->field()));
    add_fields(owner, more->fields());
  } else {
    auto declaration = define_game(context);
    if (!declaration) declaration = define_data(context);
    if (!declaration) declaration = define_behaviour(context);
    if (declaration) into.push_back(std::move(*declaration));
  }
}

std::optional<Declaration> TreeBuilder::define_game(P::DefinitionContext* context) {
  const Span whole = span(context);
  const Name unnamed{"", span(context->children.front())};
  if (auto* c = as<P::SidesContext>(context)) {
    return Declaration{unnamed, whole, Sides{names(c->names())}};
  }
  if (auto* c = as<P::PhasesContext>(context)) {
    Phases phases{Phases::Order::Shared, names(c->names())};
    if (has(c->SIDE())) phases.order = Phases::Order::ForEachSide;
    if (has(c->PLAYER())) phases.order = Phases::Order::InPlayerTurn;
    return Declaration{unnamed, whole, phases};
  }
  if (auto* c = as<P::PlayTurnsContext>(context)) {
    return Declaration{unnamed, whole,
                       Play{build(c->count), has(c->MOST()), leaf<form::Time>(c->from), {}}};
  }
  if (auto* c = as<P::PlayTimesContext>(context)) {
    return Declaration{unnamed, whole,
                       Play{{}, false, leaf<form::Time>(c->from), leaf<form::Time>(c->to)}};
  }
  if (auto* c = as<P::TurnLengthsContext>(context)) {
    TurnLengths lengths;
    for (auto* period : c->turnLength()) {
      lengths.periods.push_back({build(period->postfix()), leaf<form::Time>(period->statedTime())});
    }
    return Declaration{unnamed, whole, lengths};
  }
  if (auto* c = as<P::SettingContext>(context)) {
    return Declaration{name(c->name()), whole,
                       Setting{build(c->type()), build(c->expression()), build(c->text()), {}}};
  }
  if (auto* c = as<P::AssumedNoteContext>(context)) {
    return Declaration{has(c->name()) ? name(c->name()) : unnamed, whole,
                       Assumed{build(c->text())}};
  }
  if (auto* c = as<P::BriefingContext>(context)) {
    return Declaration{has(c->title) ? name(c->title) : unnamed, whole,
                       Briefing{name(c->audience), build(c->text())}};
  }
  if (auto* c = as<P::UnitContext>(context)) {
    return Declaration{name(c->names()->name(0)), whole, Unit{names(c->names())}};
  }
  if (auto* c = as<P::RateContext>(context)) {
    const Rate rate{build(c->postfix(0)), build(c->postfix(1))};
    return Declaration{{rate.left.name.text + " to " + rate.right.name.text, whole}, whole, rate};
  }
  return std::nullopt;
}

std::optional<Declaration> TreeBuilder::define_data(P::DefinitionContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::TypeAliasContext>(context)) {
    return Declaration{name(c->name()), whole, TypeAlias{build(c->type())}};
  }
  if (auto* c = as<P::CustomDiceContext>(context)) {
    return Declaration{name(c->name()), whole, CustomDice{each(c->faces())}};
  }
  if (auto* c = as<P::TrackContext>(context)) return storage({}, c->storage(), has(c->FACT()));
  if (auto* c = as<P::RosterContext>(context)) {
    return Declaration{name(c->name(0)), whole,
                       Roster{name(c->name(1)), quoted(c->STRING()), grid(c->TABLE_ROW())}};
  }
  if (auto* c = as<P::OneEntityContext>(context)) return build(c->entity());
  if (auto* c = as<P::RoomContext>(context)) {
    return Declaration{name(c->name()), whole, Room{build(c->primary()), has(c->EACH())}};
  }
  if (auto* c = as<P::DeckContext>(context)) {
    Deck deck{{}, name(c->kind), name(c->refill), has(c->NOTHING()), !c->SIDE().empty()};
    for (auto* card : c->card()) {
      deck.counts.push_back({name(card->cardName()), build(card->sum()), span(card)});
    }
    return Declaration{name(c->name(0)), whole, deck};
  }
  if (auto* c = as<P::EventContext>(context)) {
    if (has(c->raised) && phrase(c->raised).text != "raised only by rules") {
      throw Mistake(
          Code::Syntax, span(c->raised),
          "All that can follow an event is ', raised only by rules'. Its values go in brackets.");
    }
    return Declaration{phrase(c->phrase(0)), whole, Event{build(c->parameters()), has(c->raised)}};
  }
  if (auto* c = as<P::TableContext>(context)) return define_table(c);
  return std::nullopt;
}

std::optional<Declaration> TreeBuilder::define_behaviour(P::DefinitionContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::FunctionContext>(context)) {
    return Declaration{name(c->name()), whole,
                       Function{build(c->parameters()), build(c->expression())}};
  }
  if (auto* c = as<P::ActionContext>(context)) {
    return Declaration{name(c->name()), whole, Action{build(c->parameters()), build(c->block())}};
  }
  if (auto* c = as<P::PlayRuleContext>(context)) return define_rule(c);
  if (auto* c = as<P::GateContext>(context)) {
    return Declaration{name(c->target), whole,
                       Gate{has(c->START()), name(c->side), build(c->trigger())}};
  }
  if (auto* c = as<P::PolicyContext>(context)) {
    if (has(c->asking) && name(c->asking).text != "asking") {
      throw Mistake(Code::Syntax, span(c->asking), "The words of a question follow ', asking'.");
    }
    return Declaration{
        name(c->name(0)), whole,
        Policy{build(c->policyAnswer()), has(c->asking) ? build(c->text()) : Expr{}}};
  }
  if (auto* c = as<P::MeasureContext>(context)) {
    Measure measure{Measure::Timing::AtEnd, c->name(1) == c->tally ? Name{} : name(c->name(1)),
                    build(c->expression())};
    if (has(c->FIRST())) measure.timing = Measure::Timing::FirstTurnWhen;
    if (has(c->EACH())) measure.timing = Measure::Timing::EachTurn;
    if (has(c->tally)) {
      measure.timing = Measure::Timing::TurnsWhen;
      if (!is_among(name(c->tally).text, {"count", "number"})) {
        throw Mistake(Code::Syntax, span(c->tally),
                      "Write 'count of turns when' or 'first turn when'.");
      }
    }
    return Declaration{name(c->name(0)), whole, measure};
  }
  if (auto* c = as<P::RequirementContext>(context)) {
    return Declaration{
        name(c->name(0)), whole,
        Requirement{name(c->subject), name(c->phase), build(c->expression()), build(c->text())}};
  }
  if (auto* c = as<P::AssumedRuleContext>(context)) {
    return Declaration{
        name(c->name(0)), whole,
        Assumption{.body = build(c->block()), .is_rule = true, .phase = name(c->name(1))}};
  }
  if (auto* c = as<P::AssumptionContext>(context)) return build(c->occurrence());
  return std::nullopt;
}

Declaration TreeBuilder::define_table(P::TableContext* context) {
  Table table{Table::Use::LookUp,
              {},
              build(context->sum()),
              grid(context->TABLE_ROW()),
              quoted(context->STRING())};
  if (has(context->ROLLING())) table.use = Table::Use::Rolling;
  if (has(context->NEEDING())) table.use = Table::Use::Needing;
  if (has(context->MATCH())) table.use = Table::Use::FirstMatch;
  for (auto* key : context->key()) table.keys.push_back({name(key->name()), build(key->type())});
  for (auto* result : context->result())
    table.results.push_back({name(result->name()), build(result->type())});
  return {name(context->name()), span(context), table};
}

Expr TreeBuilder::build(P::FacesContext* context) {
  if (!has(context->TO())) return build(context->sum(0));
  return make(form::Numbers{build(context->sum(0)), build(context->sum(1))}, context);
}

Declaration TreeBuilder::define_rule(P::PlayRuleContext* context) {
  Rule rule{.group = name(context->group),
            .condition = build(context->expression()),
            .body = build(context->block())};
  if (auto* placement = context->placement()) {
    rule.place = has(placement->IN()) ? Rule::Place::In : Rule::Place::When;
    if (has(placement->BEFORE())) rule.place = Rule::Place::Before;
    if (has(placement->AFTER())) rule.place = Rule::Place::After;
    rule.anchor = name(placement->name());
    rule.has_optional_phase = has(placement->OPTIONAL());
    rule.happenings = each(placement->happening());
  }
  if (has(context->timing())) {
    const Expr is_time = build(context->timing());
    rule.condition = rule.condition ? Expr{form::And{is_time, rule.condition},
                                           joined(is_time.span, rule.condition.span)}
                                    : is_time;
  }
  return {name(context->name(0)), span(context), rule};
}

Declaration TreeBuilder::field(const Name& kind, P::FieldContext* context) {
  if (has(context->storage())) return storage(kind, context->storage(), has(context->FACT()));
  return {name(context->name()), span(context),
          Field{.kind = kind, .role = Field::Role::Derived, .value = build(context->expression())}};
}

Declaration TreeBuilder::storage(const Name& kind, P::StorageContext* context, bool is_fact) {
  Field stored{kind, is_fact ? Field::Role::Fact : Field::Role::Stored, build(context->type()),
               build(context->expression())};
  if (auto* secrecy = context->secrecy()) {
    stored.known_to = build(secrecy->member());
    stored.secret_if = build(secrecy->expression());
  }
  return {name(context->name()), span(context), stored};
}

Declaration TreeBuilder::build(P::EntityContext* context) {
  return {name_or_quoted(context->name(1), context->STRING()), span(context),
          Entity{name(context->name(0)), {}, each(context->bindings()->binding())}};
}

Declaration TreeBuilder::build(P::OccurrenceContext* context) {
  Assumption assumption;
  Name about = name(context->member());
  if (has(context->reported())) {
    assumption.body = {build(context->reported())};
    about = assumption.body.front().name;
  } else {
    assumption.body = {{form::Assign{build(context->member()), build(context->sum())},
                        span(context), name(context->EQUALS())}};
  }
  for (auto* schedule : context->schedule()) {
    if (has(schedule->CHANCE())) {
      const form::Chance chance = build(schedule->likelihood());
      assumption.ways = chance.ways;
      assumption.out_of = chance.out_of;
    } else if (has(schedule->sum(0))) {
      assumption.first_turn = build(schedule->sum(0));
      assumption.last_turn =
          build(schedule->sum(has(schedule->ON()) && !has(schedule->TO()) ? 0 : 1));
    }
    if (has(schedule->statedMoment())) assumption.time = leaf<form::Time>(schedule->statedMoment());
    if (has(schedule->name())) assumption.phase = name(schedule->name());
    assumption.each_turn |= has(schedule->EACH());
  }
  return {about, span(context), assumption};
}

Type TreeBuilder::build(P::TypeContext* context) {
  if (context == nullptr) return {};
  auto* base = context->baseType();
  Type type{Type::Kind::Named,   span(context),       has(context->OPTIONAL()),
            name(base->name(0)), build(base->sum(0)), build(base->sum(1))};
  if (has(base->YES())) type.kind = Type::Kind::YesNo;
  if (has(base->TO())) type.kind = Type::Kind::Numbers;
  if (has(base->ONE())) type.kind = Type::Kind::OneOf;
  for (auto* word : base->word()) type.words.push_back(name(word));
  if (has(base->name(1))) {
    if (type.name.text != "cards") {
      throw Mistake(Code::Syntax, type.name.span,
                    "A pile is written 'cards of' and a deck, and a list 'one of (a, b)'.");
    }
    type.kind = Type::Kind::Cards;
    type.name = name(base->name(1));
  }
  for (auto* word : context->name()) type.words.push_back(name(word));
  return type;
}

Parameter TreeBuilder::build(P::ParameterContext* context) {
  return {name(context->name()), build(context->type()), has(context->SUBJECT())};
}

std::vector<Parameter> TreeBuilder::build(P::ParametersContext* context) {
  return has(context) ? each(context->parameter()) : std::vector<Parameter>{};
}

Grid TreeBuilder::grid(const std::vector<antlr4::tree::TerminalNode*>& rows) const {
  std::vector<Span> lines;
  lines.reserve(rows.size());
  for (auto* row : rows) lines.push_back(span(row));
  Grid cells = read_rows(*sources_, lines);
  if (!lines.empty()) rename_cells(sources_->renames(lines.front()), cells);
  return cells;
}

}  // namespace muster::syntax
