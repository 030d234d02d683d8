#include "compiler/lower/values/names.h"

#include <algorithm>

#include "compiler/check/moments.h"
#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/odds.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using syntax::Name;
using Base = Type::Base;

bool has_field(const Model& model, const Type& type, const std::string& name) {
  if (type.base != Base::Entity) return false;
  return name == "name" || model.kinds[type.subject].fields.contains(name);
}

/// An author who has named a member may well mean a bare field to be that of the entity outside.
void warn_if_another_has_it(Model& model, const Binding& member, const Name& field) {
  if (member.name.empty()) return;
  for (const Binding* other = member.outer.get(); other != nullptr; other = other->outer.get()) {
    if (!other->typed || other->name == member.name ||
        !has_field(model, other->typed->type, field.text))
      continue;
    const std::string& kind = model.program.kinds[other->typed->type.subject].name;
    const std::string owner = other->is_this ? "this " + kind : other->name;
    const std::string alternative = owner.empty()
                                        ? fmt::format("name the {} outside to reach its own", kind)
                                        : fmt::format("write '{}.{}'", owner, field.text);
    model.diagnostics.warn(
        Code::Ambiguous, field.span,
        fmt::format("This is read as '{}.{}'. Write that if you mean it, or else {}.", member.name,
                    field.text, alternative));
    return;
  }
}

/// The innermost subject that has the field, unless a name of the author's own is nearer.
[[gnu::noinline]] const Binding* lender_of(const Emitter& emitter, const Name& name) {
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    if (binding->name == name.text) return nullptr;
    if (!binding->lends_fields || !binding->typed ||
        !has_field(emitter.model, binding->typed->type, name.text)) {
      continue;
    }
    if (emitter.scope.find(name.text) != nullptr) {
      throw Mistake(Code::Ambiguous, name.span,
                    "'{0}' could be the field, or the '{0}' that is named above. Write 'it.{0}' "
                    "for the field, or give the other another name.",
                    name.text);
    }
    warn_if_another_has_it(emitter.model, *binding, name);
    return binding;
  }
  return nullptr;
}

Typed read_binding(Emitter& emitter, const Binding& binding) {
  if (!binding.typed) throw Mistake::already_reported();
  note_binding(emitter, binding);
  return binding.is_mutable ? Typed{binding.typed->type, emitter.ir.get(binding.typed->value)}
                            : *binding.typed;
}

Typed opponent_of(Emitter& emitter, const Typed& side, Span span) {
  if (emitter.model.program.kinds[ir::kSideKind].size() != 2) {
    throw Mistake(Code::OutOfPlace, span, "'opponent' needs a game with exactly two sides.");
  }
  return {side.type, emitter.ir.apply(Op::Subtract, {emitter.ir.constant(1), side.value})};
}

[[gnu::noinline]] Typed member_without_field(Emitter& emitter, const Typed& entity,
                                             const Name& name) {
  Model& model = emitter.model;
  const int32_t kind = entity.type.subject;
  if (name.text == "opponent" && kind == ir::kSideKind) {
    return opponent_of(emitter, entity, name.span);
  }
  if (const Declaration* named = kind == ir::kSideKind ? model.globals.find(name) : nullptr;
      named != nullptr && named->as<syntax::Deck>() != nullptr &&
      named->as<syntax::Deck>()->for_each_side) {
    return deck_pile(emitter, model.decks.id_of(*named), name.span, entity.value);
  }
  if (name.text == "name") {
    std::vector<int32_t> texts;
    for (const std::string& text : model.program.kinds[kind].entities) {
      texts.push_back(model.vocabulary.intern(text));
    }
    if (texts.empty()) texts = {0};
    return {Type::text(),
            emitter.ir.lookup(model.storage.column(model.program.kinds[kind].name + ".name", texts),
                              entity.value)};
  }
  std::vector<std::string> known{"name"};
  for (const auto& [field, declaration] : model.kinds[kind].fields) known.push_back(field);
  std::string hint = suggestion(name.text, known);
  if (hint.empty()) hint = fmt::format(" It has {}.", listed(known, "and"));
  throw Mistake(Code::UnknownName, name.span, "{} has no field '{}'.{}",
                model.program.kinds[kind].name, name.text, hint);
}

Typed entity_member(Emitter& emitter, const Typed& entity, const Name& name) {
  const Field* field = emitter.model.fields.find(entity.type.subject, name);
  return field == nullptr ? member_without_field(emitter, entity, name)
                          : read_field(emitter, *field, entity, name.span);
}

[[gnu::noinline]] std::optional<Typed> built_in(Emitter& emitter, const Name& name) {
  ir::Builder& ir = emitter.ir;
  if (name.text == "opponent") {
    return opponent_of(emitter, this_side(emitter, name.span), name.span);
  }
  if (name.text == "last_turn") {
    return emitter.literal({Type::number(), emitter.model.program.turns});
  }
  if (name.text == "time") return current_time(emitter, name.span);
  if (name.text == "turn") {
    emitter.demand_game(name.span, name.text);
    return Typed{Type::number(), emitter.turn()};
  }
  if (name.text == "time_of_day") {
    const Value time = current_time(emitter, name.span).value;
    const Value day = ir.constant(kMinutesPerDay);
    const Value rest = ir.apply(
        Op::Subtract, {time, ir.apply(Op::Multiply, {ir.apply(Op::Divide, {time, day}), day})});
    return Typed{Type::time(),
                 ir.apply(Op::Minimum, {ir.apply(Op::Maximum, {rest, ir.constant(0)}), day})};
  }
  if (name.text != "it") return std::nullopt;
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    if (binding->lends_fields) return read_binding(emitter, *binding);
  }
  throw Mistake(Code::OutOfPlace, name.span,
                "'it' means the member of a list, after 'where'. There is none here.");
}

Typed lower_global(Emitter& emitter, const Expr& expr, const Declaration& declaration,
                   const Type* hint) {
  Model& model = emitter.model;
  if (declaration.as<syntax::Setting>() != nullptr) {
    model.settings.used.insert(&declaration);
    ++model.settings.reads;
    return emitter.literal(model.settings.value(declaration));
  }
  if (declaration.as<syntax::Deck>() != nullptr) {
    return deck_pile(emitter, model.decks.id_of(declaration), expr.span);
  }
  if (declaration.as<syntax::CustomDice>() != nullptr) return lower_dice(emitter, expr, true);
  if (declaration.as<syntax::Kind>() != nullptr || declaration.as<syntax::TypeAlias>() != nullptr) {
    throw list_for_value(emitter, expr.span, hint);
  }
  return lower_call(emitter, expr, hint);
}

std::optional<Typed> find_entity(Emitter& emitter, const Name& name, const Type* hint) {
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  std::optional<Typed> found;
  for (int32_t kind = 0; kind < std::ssize(emitter.model.kinds); ++kind) {
    const bool is_wanted = hint != nullptr && hint->base == Base::Entity;
    const auto entity =
        !is_wanted || hint->subject == kind ? vocabulary.find_entity(kind, name) : std::nullopt;
    if (!entity) continue;
    if (found) {
      throw Mistake(Code::Ambiguous, name.span,
                    "'{}' is both {} and {}. Give one of them another id.", name.text,
                    vocabulary.describe(found->type),
                    vocabulary.describe(vocabulary.entity_type(kind)));
    }
    found = emitter.literal({vocabulary.entity_type(kind), *entity});
  }
  return found;
}

Mistake unknown_name(Emitter& emitter, const Name& name, const Type* hint) {
  const Model& model = emitter.model;
  std::vector<std::string> known = hint == nullptr ? std::vector<std::string>{} : hint->words;
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    known.push_back(binding->name);
    if (!binding->typed || binding->typed->type.base != Base::Entity) continue;
    if (!binding->name.empty() && has_field(model, binding->typed->type, name.text) &&
        !binding->lends_fields) {
      return {Code::Ambiguous, name.span, "Say whose '{0}' this is, as in '{1}.{0}'.", name.text,
              binding->name};
    }
    for (const auto& [field, declaration] : model.kinds[binding->typed->type.subject].fields) {
      known.push_back(field);
    }
  }
  if (model.kinds[ir::kSideKind].fields.contains(name.text)) {
    return {Code::Ambiguous, name.span, "Say whose '{0}' this is, as in 'this side.{0}'.",
            name.text};
  }
  if (name.text == "highest" || name.text == "lowest") {
    return {Code::UnknownName, name.span,
            "Say of what, as in '{0} of 2d6' or '{0} 2 of 3d6'. A re-roll goes by faces, as in "
            "'rerolling 1 once'.",
            name.text};
  }
  if (name.text == "doubles") {
    return {Code::UnknownName, name.span,
            "Write '(2d6).doubles', or 'throw.doubles' after a 'let'."};
  }
  if (name.text == "true" || name.text == "false") {
    return {Code::UnknownName, name.span, "Write '{}'.", name.text == "true" ? "yes" : "no"};
  }
  for (const auto& more :
       {model.globals.names(), {"turn", "time", "opponent", "last_turn", "yes", "none"}}) {
    known.insert(known.end(), more.begin(), more.end());
  }
  for (int32_t kind = 0; kind < std::ssize(model.kinds); ++kind) {
    std::ranges::copy(model.vocabulary.entity_names(kind), std::back_inserter(known));
  }
  std::string advice = suggestion(name.text, known);
  if (advice.empty() && hint != nullptr && hint->base == Base::Word) {
    advice = fmt::format(" It can be {}.", model.vocabulary.describe(*hint));
  }
  if (advice.empty() && hint != nullptr && hint->base == Base::Text)
    advice = " A text goes between quotation marks, spelt as it is elsewhere.";
  return {Code::UnknownName, name.span, "Nothing is called '{}'.{}", name.text, advice};
}

/// A table's headings and results are words too, although no type lists them.
bool is_in_a_table(Model& model, const Name& name) {
  return std::ranges::any_of(model.ruleset.all<syntax::Table>(), [&](const auto& table) {
    const Grid& grid = table.second->grid;
    model.effort.budget.spend_on_values(std::ssize(grid) * std::ssize(grid.front()), name.span);
    const auto has_it = [&](const std::vector<Name>& row) {
      return std::ranges::count(row, name.text, &Name::text) > 0;
    };
    const bool heads_values =
        table.second->keys.size() == 2 || (table.second->dice && table.second->keys.size() == 1);
    return std::any_of(grid.begin() + 1, grid.end(), has_it) ||
           (heads_values && grid.front().front().text != name.text && has_it(grid.front()));
  });
}

Place track_place(Emitter& emitter, const Declaration& declaration) {
  return {&emitter.model.fields.of(declaration), emitter.literal({Type::number(), 0})};
}

[[gnu::noinline]] Typed lone_word(Emitter& emitter, const std::string& word) {
  return emitter.literal({Type::one_of({word}), 0});
}

[[gnu::noinline]] Typed lower_undeclared(Emitter& emitter, const Expr& expr, const Type* hint) {
  const Name& name = expr.name;
  Vocabulary& vocabulary = emitter.model.vocabulary;
  // One result such as "No effect" makes texts of the words in its column.
  if (hint != nullptr && hint->base == Base::Text && vocabulary.knows_text(name.text)) {
    return emitter.literal({Type::text(), vocabulary.intern(name.text)});
  }
  if (auto entity = find_entity(emitter, name, hint)) return *entity;
  if (auto entity = find_entity(emitter, name, nullptr)) return *entity;
  if (emitter.model.usage.words.contains(name.text)) {
    const Type word = Type::one_of({name.text});
    return emitter.literal({word, emitter.model.vocabulary.find_word(word, name).value_or(0)});
  }
  if (name.text == "Side") throw list_for_value(emitter, expr.span, hint);
  if (name.text == "round") return lower_name(emitter, syntax::word({"turn", name.span}), hint);
  if (const auto value = hint == nullptr || hint->words.empty()
                             ? std::nullopt
                             : vocabulary.find_loosely(*hint, name.text)) {
    return lone_word(emitter, hint->words[*value - hint->first_word()]);
  }
  if (hint == nullptr || hint->base != Base::Word || hint->words.size() == 1) {
    if (is_in_a_table(emitter.model, name)) return lone_word(emitter, name.text);
  }
  throw unknown_name(emitter, name, hint);
}

}  // namespace

Typed lower_name(Emitter& emitter, const Expr& expr, const Type* hint) {
  const Name& name = expr.name;
  const Binding* binding = emitter.find_binding(name);
  if (binding == nullptr && hint != nullptr && emitter.model.vocabulary.find_word(*hint, name)) {
    return lone_word(emitter, name.text);
  }
  if (const Binding* lender = lender_of(emitter, name)) {
    return entity_member(emitter, read_binding(emitter, *lender), name);
  }
  if (binding != nullptr && binding->odds) throw odds_for_value(expr.span);
  if (binding != nullptr && binding->list && !binding->typed)
    throw list_for_value(emitter, expr.span, hint);
  if (binding != nullptr) return read_binding(emitter, *binding);
  if (auto value = built_in(emitter, name)) return *value;
  if (const Declaration* declaration = emitter.model.globals.find(name)) {
    if (declaration->as<syntax::Field>() == nullptr) {
      return lower_global(emitter, expr, *declaration, hint);
    }
    const Place place = track_place(emitter, *declaration);
    return read_field(emitter, *place.field, place.entity, name.span);
  }
  return lower_undeclared(emitter, expr, hint);
}

bool is_declared(Emitter& emitter, const Name& name) {
  return lender_of(emitter, name) != nullptr || emitter.scope.find(name.text) != nullptr ||
         emitter.model.globals.find(name.text) != nullptr || name.text == "opponent" ||
         find_entity(emitter, name, nullptr).has_value();
}

Typed this_side(Emitter& emitter, Span span) {
  if (emitter.scope.side) return *emitter.scope.side;
  throw Mistake(Code::OutOfPlace, span,
                "No side is in hand here. That takes a phase for each side, or a loop such as 'for "
                "player in Side' and its name.");
}

Typed lower_this(Emitter& emitter, const Expr& expr) {
  if (expr.name.text == "side" || expr.name.text == "Side") return this_side(emitter, expr.span);
  if (expr.name.text == "turn") return lower_name(emitter, expr, nullptr);
  const int32_t kind = emitter.model.kinds.id_of(expr.name);
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    if (binding->is_this && binding->typed && binding->typed->type.is_entity(kind)) {
      return *binding->typed;
    }
  }
  throw Mistake(Code::OutOfPlace, expr.span,
                "'this {0}' belongs inside 'kind {0}', or in a measure or requirement of {0}.",
                expr.name.text);
}

Typed current_time(Emitter& emitter, Span span) {
  emitter.demand_game(span, "time");
  Model& model = emitter.model;
  if (model.clock != ir::kNoId) return {Type::time(), emitter.load(model.clock)};
  std::vector<int32_t> starts = model.program.calendar.turn_starts;
  if (starts.empty()) {
    if (!model.ruleset.all<syntax::TurnLengths>().empty()) throw Mistake::already_reported();
    throw Mistake(Code::Incomplete, span,
                  "These rules have no clock. Give them one, as in 'turns last 30 minutes'.");
  }
  starts.insert(starts.begin(), starts.front());
  starts.resize(model.program.turns + 1, starts.back());
  return {Type::time(), emitter.ir.lookup(model.storage.column("time", starts), emitter.turn())};
}

void warn_if_before_play(Model& model, const Expr& moment) {
  const Type time = Type::time();
  const ir::Calendar& calendar = model.program.calendar;
  const int32_t minutes = model.constant(moment, &time).value;
  if (calendar.turn_starts.empty() || model.ruleset.all<syntax::Play>().empty() ||
      minutes >= calendar.turn_starts.front()) {
    return;
  }
  model.diagnostics.warn(
      Code::BeforePlay, moment.span,
      fmt::format("This means {}, which is before the first turn. For a later day, add its date.",
                  ir::describe_time(calendar, minutes)));
}

Typed lower_member(Emitter& emitter, const Expr& expr, const Type* hint) {
  const auto& parts = expr.parts<form::Member>();
  if (const Binding* kept = find_kept_list(emitter, parts.owner))
    return kept_part(emitter, *kept, expr.name);
  const Typed owner = lower(emitter, parts.owner);
  if (!owner.throws.empty()) return throw_part(emitter, owner, expr.name);
  if (parts.owner.is<form::Text>()) {
    throw Mistake(Code::OutOfPlace, parts.owner.span,
                  "To reach the fields of a roster line, give it an 'id' and use that.");
  }
  if (owner.type.base == Base::Pile) return pile_part(emitter, owner, expr.name);
  if (owner.type.base == Base::Row) {
    return row_cell(emitter, demand_value(emitter, owner, parts.owner.span), expr.name, hint);
  }
  if (owner.type.base == Base::Entity) {
    return entity_member(emitter, demand_value(emitter, owner, parts.owner.span), expr.name);
  }
  throw Mistake(Code::UnknownName, expr.name.span, "'{}' is {}, which has no '{}'.",
                emitter.model.sources.text(parts.owner.span),
                emitter.model.vocabulary.describe(owner.type), expr.name.text);
}

std::optional<Place> find_place(Emitter& emitter, const Expr& expr) {
  Model& model = emitter.model;
  if (const auto* member = expr.as<form::Member>()) {
    if (find_kept_list(emitter, member->owner) != nullptr) return std::nullopt;
    const Typed owner = lower(emitter, member->owner);
    const Field* field = owner.type.base == Base::Entity
                             ? model.fields.find(owner.type.subject, expr.name)
                             : nullptr;
    if (field == nullptr) return std::nullopt;
    return Place{field, demand_value(emitter, owner, member->owner.span)};
  }
  if (!expr.is<form::Word>()) return std::nullopt;
  if (const Binding* lender = lender_of(emitter, expr.name)) {
    const Typed entity = read_binding(emitter, *lender);
    const Field* field = model.fields.find(entity.type.subject, expr.name);
    return field == nullptr ? std::nullopt : std::optional(Place{field, entity});
  }
  const Declaration* declaration =
      emitter.scope.find(expr.name.text) == nullptr ? model.globals.find(expr.name) : nullptr;
  if (declaration == nullptr || declaration->as<syntax::Field>() == nullptr) return std::nullopt;
  return track_place(emitter, *declaration);
}

Place lower_place(Emitter& emitter, const Expr& expr) {
  if (const auto place = find_place(emitter, expr)) return *place;
  const Declaration* declaration =
      expr.is<form::Word>() ? emitter.model.globals.find(expr.name.text) : nullptr;
  if (declaration != nullptr && declaration->as<syntax::Setting>() != nullptr) {
    throw Mistake(
        Code::NotSettable, expr.span,
        "'{}' is a setting, which stays the same all game. A value that changes is a 'track'.",
        expr.name.text);
  }
  lower(emitter, expr);
  throw Mistake(Code::NotSettable, expr.span, "'{}' is not a field, a track or a fact.",
                emitter.model.sources.text(expr.span));
}

Typed read_field(Emitter& emitter, const Field& field, const Typed& entity, Span span) {
  ir::Builder& ir = emitter.ir;
  if (field.is_derived()) {
    const Expansion inside(emitter, *field.declaration,
                           Scope{nullptr, std::nullopt, emitter.scope.actor}.about(entity), span);
    return lower(emitter, field.syntax().value);
  }
  if (emitter.supplied_field && field.type.base != Base::Pile) {
    if (auto supplied = emitter.supplied_field(field, entity.value)) return *supplied;
  }
  if (field.variable != ir::kNoId) emitter.demand_game(span, field.name());
  if (field.type.base == Base::Pile) {
    const Value first = ir.apply(
        Op::Multiply,
        {entity.value, ir.constant(emitter.model.program.variables[field.variable].width)});
    return {field.type, first, {}, field.variable, &field, entity.value};
  }
  if (emitter.step == Steps::kSetup && emitter.stream == ir::Stream::Rules &&
      field.syntax().role == syntax::Field::Role::Fact) {
    Saying fact = emitter.saying() << field.name();
    if (field.kind != ir::kNoId) fact << entity;
    emitter.say(ir::Message::Channel::Needed, who_knows(emitter), fact, emitter.ir.span());
  }
  note_read(emitter, field, entity.value);
  return {field.type, field.variable == ir::kNoId ? ir.lookup(field.column, entity.value)
                                                  : ir.load(field.variable, entity.value)};
}

}  // namespace muster
