#include "compiler/lower/model/fields.h"

#include <algorithm>

#include "compiler/check/cells.h"
#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;

std::vector<std::string> field_names(const Kind& kind) {
  std::vector<std::string> names;
  for (const auto& [name, declaration] : kind.fields) {
    if (declaration->as<syntax::Field>()->role != syntax::Field::Role::Derived) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace

void Fields::check_rosters() {
  for (int32_t kind = 0; kind < std::ssize(model_.kinds); ++kind) {
    const std::vector<std::string> known = field_names(model_.kinds[kind]);
    for (const Declaration* line : model_.kinds[kind].lines) {
      if (line == nullptr) continue;
      model_.effort.budget.spend_on_values(
          int64_t{std::ssize(known)} * std::ssize(line->as<syntax::Entity>()->bindings),
          line->span);
      model_.diagnostics.attempt([&] { owner_field(*line); });
      if (model_.diagnostics.is_full()) break;
      for (const syntax::Binding& binding : line->as<syntax::Entity>()->bindings) {
        const Name& name = binding.name;
        if (model_.references.follows(name.span) && model_.kinds[kind].fields.contains(name.text)) {
          model_.references.note(name.span, model_.kinds[kind].fields.at(name.text)->name.span);
        }
        if (name.text == "name" || std::ranges::count(known, name.text) > 0) continue;
        std::string hint = suggestion(name.text, known);
        if (hint.empty() && !known.empty()) hint = fmt::format(" It has {}.", listed(known, "and"));
        if (binding.value.is<form::Cell>())
          hint += " To have the column passed over, give it a heading unlike any field's.";
        model_.diagnostics.add(Mistake(Code::UnknownName, name.span,
                                       "{} has no field '{}' that a roster can set.{}",
                                       model_.program.kinds[kind].name, name.text, hint));
      }
    }
  }
  rosters_are_sound_ = !model_.diagnostics.has_errors();
  for (const auto& entry : model_.ruleset.all<syntax::Field>()) {
    model_.diagnostics.attempt([&] {
      const Field& built = of(*entry.first);
      const bool gives_side = built.name() == "side" && built.type.is_entity(ir::kSideKind) &&
                              built.kind != ir::kNoId && built.column != ir::kNoId;
      if (gives_side) {
        std::copy_n(model_.program.columns[built.column].values.begin(),
                    model_.program.kinds[built.kind].size(),
                    model_.program.kinds[built.kind].sides.begin());
      }
    });
  }
}

const Declaration* Fields::owner_field(const Declaration& line) {
  const auto& entity = *line.as<syntax::Entity>();
  if (!entity.owner) return nullptr;
  const Declaration* found = nullptr;
  for (const auto& [name, declaration] : model_.kinds[model_.kinds.id_of(entity.kind)].fields) {
    const std::string& type = declaration->as<syntax::Field>()->type.name.text;
    const auto owner_kind = model_.vocabulary.find_kind(type);
    if (owner_kind && model_.vocabulary.find_entity(*owner_kind, entity.owner) &&
        (found == nullptr || name == lower_case(type))) {
      found = declaration;
    }
  }
  if (found != nullptr) return found;
  throw Mistake(Code::UnknownName, entity.owner.span,
                "'{}' is not a side, or anything else that {} can belong to.{}", entity.owner.text,
                with_article(entity.kind.text),
                suggestion(entity.owner.text, model_.vocabulary.entity_names(ir::kSideKind)));
}

const Field& Fields::of(const Declaration& declaration) {
  return fields_.get(declaration, model_.diagnostics, [&] { return build(declaration); });
}

const Field* Fields::find(int32_t kind, const std::string& name) {
  const auto found = model_.kinds[kind].fields.find(name);
  return found == model_.kinds[kind].fields.end() ? nullptr : &of(*found->second);
}

const Field& Fields::link(int32_t kind, int32_t owner_kind, Span span) {
  const std::string& owner = model_.program.kinds[owner_kind].name;
  if (const Field* named = find(kind, lower_case(owner))) return *named;
  std::vector<const Field*> links;
  for (const auto& [name, declaration] : model_.kinds[kind].fields) {
    if (declaration->as<syntax::Field>()->type.name.text == owner) {
      links.push_back(&of(*declaration));
    }
  }
  if (links.size() == 1) return *links.front();
  const std::string subject = with_article(model_.program.kinds[kind].name);
  if (links.empty()) {
    throw Mistake(Code::Incomplete, span,
                  "Nothing says which {} {} belongs to. Give it a field '{}: {}'.", owner, subject,
                  lower_case(owner), owner);
  }
  throw Mistake(Code::Ambiguous, span, "Both '{}' and '{}' link {} to {}. Say which with 'where'.",
                links[0]->name(), links[1]->name(), subject, with_article(owner));
}

Field Fields::build(const Declaration& declaration) {
  const auto& written = *declaration.as<syntax::Field>();
  Field made{&declaration, written.kind ? model_.kinds.id_of(written.kind) : ir::kNoId};
  if (written.kind && (made.name() == "name" || made.name() == "id")) {
    throw Mistake(Code::Duplicate, declaration.name.span, "Every kind has '{}' already.",
                  made.name());
  }
  if (made.is_derived()) return made;
  made.type = written.type ? model_.types.resolve(written.type)
                           : model_.types.declared_like(
                                 model_.evaluator.type_for_entity(model_, made.kind, written.value),
                                 written.value.span);
  const int32_t entities = written.kind ? std::max(model_.program.kinds[made.kind].size(), 1) : 1;

  model_.effort.budget.spend_on_values(
      int64_t{entities} * (16 + std::ssize(model_.kinds[std::max(made.kind, 0)].fields)),
      declaration.span);

  // This comes first, so that a mistake in the secret's owner hides none in the field's own cells.
  std::vector<int32_t> initial;
  if (made.type.base != Type::Base::Pile) initial = initial_values(made);
  give_storage(made, entities, std::move(initial));
  return made;
}

void Fields::give_storage(Field& made, int32_t entities, std::vector<int32_t> initial) {
  const Declaration& declaration = *made.declaration;
  const syntax::Field& written = made.syntax();
  const std::string name = (written.kind ? written.kind.text + "." : "") + made.name();
  if (made.type.base == Type::Base::Number && made.kind != ir::kNoId) {
    for (const Declaration* line : model_.kinds[made.kind].lines) {
      const Expr* given = given_value(line, made.name());
      if (given != nullptr)
        made.type.digits = std::max(made.type.digits, padded_width(given->name.text));
    }
  }
  if (written.known_to) {
    const Type truth = Type::yes_no();
    const auto knower = model_.evaluator.per_entity(model_, made.kind, written.known_to,
                                                    model_.vocabulary.entity_type(ir::kSideKind),
                                                    "Whoever knows a secret");
    std::vector<int32_t> sides(entities);
    for (int32_t entity = 0; entity < entities; ++entity) sides[entity] = knower(entity);
    if (!written.secret_if || model_.constant(written.secret_if, &truth).value == 1) {
      made.known_to = model_.storage.column(name + " is known to", sides);
    }
  }
  ir::Variable variable{.name = name,
                        .kind = made.kind,
                        .range = made.type.storage(),
                        .format = model_.vocabulary.format_of(made.type),
                        .known_to = made.known_to};
  if (made.type.base == Type::Base::Pile) {
    if (written.value) {
      throw Mistake(Code::NotSettable, written.value.span,
                    "A pile starts empty. Deal into it with a rule in setup.");
    }
    const Deck& deck = model_.decks[made.type.subject];
    variable.width = deck.types;
    variable.deck = model_.program.variables[deck.cards].deck;
    variable.range = model_.program.variables[deck.cards].range;
    variable.index_format = model_.program.variables[deck.cards].index_format;
    variable.initial.resize(std::min(int64_t{entities} * deck.types, limits::kSlots + 1));
  } else {
    variable.initial = std::move(initial);
  }
  // A secret is never a constant, or the code that reads it would be folded away unchecked.
  const bool can_change =
      !written.kind || made.known_to != ir::kNoId || written.role == syntax::Field::Role::Fact ||
      made.type.base == Type::Base::Pile || model_.usage.assigned_fields.contains(made.name());
  if (made.known_to != ir::kNoId && made.type.base != Type::Base::Pile) {
    made.seen =
        model_.storage.add_variable({.name = name + " as last revealed",
                                     .kind = made.kind,
                                     .range = variable.range.joined(ir::Range::exactly(kNeverSeen)),
                                     .initial = std::vector<int32_t>(entities, kNeverSeen)},
                                    declaration.span);
  }
  if (can_change) {
    made.variable = model_.storage.add_variable(std::move(variable), declaration.span);
  } else {
    made.column = model_.storage.column(name, variable.initial);
    made.fixed_values = std::move(variable.initial);
  }
}

std::vector<int32_t> Fields::initial_values(const Field& made) {
  const std::string what = "'" + made.name() + "'";
  const Expr& usual = made.syntax().value;
  const auto by_default =
      usual ? model_.evaluator.per_entity(model_, made.kind, usual, made.type, what) : nullptr;
  if (made.kind == ir::kNoId) {
    if (!usual && !made.type.range.optional) {
      throw Mistake(Code::Incomplete, made.declaration->span,
                    "{} needs a value to start with, after '='.", what);
    }
    return {usual ? by_default(0) : ir::kNone};
  }

  const Kind& holder = model_.kinds[made.kind];
  const std::vector<const Declaration*>& lines = holder.lines;
  std::vector<int32_t> values(std::max<size_t>(lines.size(), 1), made.type.range.lowest());
  bool complete = true;
  for (int32_t entity = 0; entity < std::ssize(lines); ++entity) {
    complete &= model_.diagnostics.attempt([&] {
      const Declaration* line = lines[entity];
      if (const Expr* given = given_value(line, made.name())) {
        values[entity] = model_.constant(*given, &made.type, what).value;
      } else if (line != nullptr && owner_field(*line) == made.declaration) {
        values[entity] =
            read_value(model_.vocabulary, line->as<syntax::Entity>()->owner, made.type, "This");
      } else if (line == nullptr && holder.groups_by_side && made.name() == "side") {
        values[entity] = (entity - holder.first_spare) / holder.group_size;
      } else if (usual) {
        values[entity] = by_default(entity);
      } else if (rosters_are_sound_ && !made.type.range.optional &&
                 (line != nullptr || made.kind == ir::kSideKind)) {
        throw Mistake(Code::Incomplete, line == nullptr ? made.declaration->span : line->span,
                      "{} needs {}, which is {}.", model_.program.kinds[made.kind].entities[entity],
                      what, model_.vocabulary.describe_fully(made.type));
      }
    });
  }
  if (!complete) throw Mistake::already_reported();
  return values;
}

const Field* Fields::find(int32_t kind, const Name& name) {
  const auto found = model_.kinds[kind].fields.find(name.text);
  if (found == model_.kinds[kind].fields.end()) return nullptr;
  const Field& field = of(*found->second);
  model_.references.note(name.span, field.declaration->name.span);
  return &field;
}

}  // namespace muster
