#include "compiler/lower/model/kinds.h"

#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;

const Expr* given_value(const Declaration* line, const std::string& field) {
  if (line == nullptr) return nullptr;
  for (const syntax::Binding& binding : line->as<syntax::Entity>()->bindings) {
    if (binding.name.text == field && (!binding.value.is<form::Cell>() || binding.value.name))
      return &binding.value;
  }
  return nullptr;
}

std::optional<int32_t> Kinds::find(const Name& name) {
  need_sides |= name.text == "Side";
  const std::optional<int32_t> found = model_.vocabulary.find_kind(name.text);
  if (found) model_.globals.find(name);
  return found;
}

void Kinds::declare_all() {
  add_sides();
  for (const auto& [declaration, body] : model_.ruleset.all<syntax::Kind>()) {
    if (declaration->name.text == "Side") continue;
    model_.vocabulary.add_kind(declaration->name.text);
    kinds_.emplace_back();
  }
  for (const Declaration& declaration : model_.ruleset.declarations) {
    model_.diagnostics.attempt([&] {
      const auto* field = declaration.as<syntax::Field>();
      if (field != nullptr && field->kind) {
        kinds_[id_of(field->kind)].fields[declaration.name.text] = &declaration;
      }
      if (declaration.as<syntax::Entity>() != nullptr) add_entity(declaration);
    });
  }
  for (const auto& room : model_.ruleset.all<syntax::Room>()) {
    model_.diagnostics.attempt([&] { add_room(*room.first); });
  }
}

int32_t Kinds::id_of(const Name& name) {
  if (const auto found = find(name)) return *found;
  std::vector<std::string> known = model_.ruleset.names_of<syntax::Kind>();
  known.emplace_back("Side");
  throw Mistake(Code::UnknownName, name.span, "There is no kind '{}'.{}", name.text,
                suggestion(name.text, known));
}

void Kinds::add_sides() {
  model_.vocabulary.add_kind("Side");
  const auto declared = model_.ruleset.all<syntax::Sides>();
  // A system leaves its sides to the scenario, and is checked with two stand-ins.
  const std::vector<Name> names = declared.empty()
                                      ? std::vector<Name>{{"one side", {}}, {"the other side", {}}}
                                      : declared.front().second->names;
  for (const Name& name : names) {
    const int32_t side = model_.program.kinds[ir::kSideKind].size();
    if (side == limits::kSides) {
      model_.diagnostics.add(
          Mistake(Code::Limit, name.span, "A game can have at most {} sides.", limits::kSides));
      break;
    }
    if (model_.vocabulary.find_entity(ir::kSideKind, name)) {
      model_.diagnostics.add(
          Mistake(Code::Duplicate, name.span, "There are two sides called '{}'.", name.text));
    } else {
      model_.vocabulary.add_entity(ir::kSideKind, name.text, name, side);
    }
  }
  kinds_.emplace_back().lines.resize(model_.program.kinds[ir::kSideKind].size());
}

void Kinds::add_entity(const Declaration& line) {
  const auto& entity = *line.as<syntax::Entity>();
  const int32_t of = id_of(entity.kind);
  if (of == ir::kSideKind) {
    const Type side = model_.vocabulary.entity_type(of);
    kinds_[of].lines[read_value(model_.vocabulary, line.name, side, "This")] = &line;
    return;
  }
  ++entities_;
  std::string name = line.name.text;
  if (const Expr* given = given_value(&line, "name")) {
    const Type text = Type::text();
    name = given->is<form::Cell>()
               ? given->name.text
               : model_.vocabulary.describe(model_.constant(*given, &text, "A name"));
  }
  model_.vocabulary.add_entity(of, entity.has_id ? line.name.text : "", {name, line.name.span});
  kinds_[of].lines.push_back(&line);
}

void Kinds::add_room(const Declaration& declaration) {
  const int32_t of = id_of(declaration.name);
  if (of == ir::kSideKind) {
    throw Mistake(Code::OutOfPlace, declaration.name.span, "Sides cannot be added during play.");
  }
  const auto& room = *declaration.as<syntax::Room>();
  const std::string& noun = declaration.name.text;
  if (room.for_each_side && !kinds_[of].fields.contains("side")) {
    throw Mistake(Code::UnknownName, declaration.span, "{} has no field 'side'.", noun);
  }
  const std::vector<std::string> groups = room.for_each_side
                                              ? model_.program.kinds[ir::kSideKind].entities
                                              : std::vector<std::string>{""};
  const int32_t first = model_.program.kinds[of].size();
  const Type count = Type::number({1, ir::kNumberLimit});
  const int32_t spares = model_.constant(room.count, &count).value;
  if (entities_ + (int64_t{spares} * std::ssize(groups)) > limits::kEntities) {
    throw Mistake(Code::Limit, room.count.span,
                  "The rosters can have at most {} lines in all, with the room for more.",
                  with_commas(limits::kEntities));
  }
  entities_ += spares * static_cast<int32_t>(groups.size());
  model_.effort.budget.spend_on_values(
      int64_t{spares} * std::ssize(groups) * (64 + std::ssize(noun) + std::ssize(groups.back())),
      declaration.span);
  for (const std::string& side : groups) {
    for (int32_t spare = 1; spare <= spares; ++spare) {
      model_.vocabulary.add_entity(
          of, "", {fmt::format("new {} {}{}", noun, spare, side.empty() ? "" : " of " + side), {}});
    }
  }
  Kind& grown = kinds_[of];
  grown.lines.resize(model_.program.kinds[of].size());
  grown.first_spare = first;
  grown.group_size = spares;
  grown.groups_by_side = room.for_each_side;
  grown.made = model_.storage.add_variable(
      {.name = "new " + noun, .range = {0, spares}, .initial = std::vector<int32_t>(groups.size())},
      declaration.span);
}

}  // namespace muster
