// Kinds, their entities and their fields.
#include <algorithm>
#include <memory>

#include "compiler/lower/expressions.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;

/// What a roster line gives for a field. An empty cell gives nothing.
const Expr* given_value(const Declaration* line, const std::string& field) {
  if (line == nullptr) return nullptr;
  for (const Expr& binding : line->as<syntax::Entity>()->bindings) {
    if (binding.name.text == field && (binding[0].kind != Expr::Kind::Cell || binding[0].name)) {
      return &binding[0];
    }
  }
  return nullptr;
}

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

std::optional<int32_t> Model::find_kind(const std::string& name) {
  needs_sides |= name == "Side";
  return vocabulary.find_kind(name);
}

int32_t Model::kind(const Name& name) {
  if (const auto found = find_kind(name.text)) return *found;
  std::vector<std::string> known = names_of<syntax::Kind>();
  known.emplace_back("Side");
  throw Mistake(Code::UnknownName, name.span, "There is no kind '{}'.{}", name.text,
                suggestion(name.text, known));
}

void Model::add_sides() {
  vocabulary.add_kind("Side");
  const auto declared = ruleset.all<syntax::Sides>();
  // A system leaves its sides to the scenario, and is checked with two stand-ins.
  const std::vector<Name> names = declared.empty()
                                      ? std::vector<Name>{{"one side", {}}, {"the other side", {}}}
                                      : declared.front().second->names;
  for (const Name& name : names) {
    const int32_t side = program.kinds[ir::kSideKind].size();
    if (side == limits::kSides) {
      diagnostics.add(
          Mistake(Code::Limit, name.span, "A game can have at most {} sides.", limits::kSides));
      break;
    }
    if (vocabulary.find_entity(ir::kSideKind, name)) {
      diagnostics.add(
          Mistake(Code::Duplicate, name.span, "There are two sides called '{}'.", name.text));
    } else {
      vocabulary.add_entity(ir::kSideKind, name.text, name.text, side);
    }
  }
  kinds.emplace_back().lines.resize(program.kinds[ir::kSideKind].size());
}

void Model::add_entity(const Declaration& line) {
  const auto& entity = *line.as<syntax::Entity>();
  const int32_t of = kind(entity.kind);
  if (of == ir::kSideKind) {
    const Type side = vocabulary.entity_type(of);
    kinds[of].lines[read_value(vocabulary, line.name, side, "This")] = &line;
    return;
  }
  ++entities_;
  std::string name = line.name.text;
  if (const Expr* given = given_value(&line, "name")) {
    const Type text = Type::text();
    name = given->kind == Expr::Kind::Cell ? given->name.text
                                           : vocabulary.describe(constant(*given, &text, "A name"));
  }
  vocabulary.add_entity(of, entity.has_id ? line.name.text : "", name);
  kinds[of].lines.push_back(&line);
}

void Model::add_room(const Declaration& declaration) {
  const int32_t of = kind(declaration.name);
  if (of == ir::kSideKind) {
    throw Mistake(Code::OutOfPlace, declaration.name.span, "Sides cannot be added during play.");
  }
  const auto& room = *declaration.as<syntax::Room>();
  const std::string& noun = declaration.name.text;
  if (room.for_each_side && !kinds[of].fields.contains("side")) {
    throw Mistake(Code::UnknownName, declaration.span, "{} has no field 'side'.", noun);
  }
  const std::vector<std::string> groups =
      room.for_each_side ? program.kinds[ir::kSideKind].entities : std::vector<std::string>{""};
  const int32_t first = program.kinds[of].size();
  const Type count = Type::number({1, ir::kNumberLimit});
  const int32_t spares = constant(room.count, &count).value;
  if (entities_ + (spares * std::ssize(groups)) > limits::kEntities) {
    throw Mistake(Code::Limit, room.count.span,
                  "The rosters can have at most {} lines in all, with the room for more.",
                  with_commas(limits::kEntities));
  }
  entities_ += spares * static_cast<int32_t>(groups.size());
  budget.spend_on_values(
      spares * std::ssize(groups) * (64 + std::ssize(noun) + std::ssize(groups.back())),
      declaration.span);
  for (const std::string& side : groups) {
    for (int32_t spare = 1; spare <= spares; ++spare) {
      vocabulary.add_entity(
          of, "", fmt::format("new {} {}{}", noun, spare, side.empty() ? "" : " of " + side));
    }
  }
  Kind& grown = kinds[of];
  grown.lines.resize(program.kinds[of].size());
  grown.first_spare = first;
  grown.group_size = spares;
  grown.groups_by_side = room.for_each_side;
  grown.made = add_variable(
      {.name = "new " + noun, .range = {0, spares}, .initial = std::vector<int32_t>(groups.size())},
      declaration.span);
}

void Model::check_rosters() {
  for (int32_t of = 0; of < std::ssize(kinds); ++of) {
    const std::vector<std::string> known = field_names(kinds[of]);
    for (const Declaration* line : kinds[of].lines) {
      if (line == nullptr) continue;
      budget.spend_on_values(std::ssize(known) * std::ssize(line->as<syntax::Entity>()->bindings),
                             line->span);
      diagnostics.attempt([&] { owner_field(*line); });
      if (diagnostics.is_full()) break;
      for (const Expr& binding : line->as<syntax::Entity>()->bindings) {
        const Name& name = binding.name;
        if (name.text == "name" || std::ranges::count(known, name.text) > 0) continue;
        std::string hint = suggestion(name.text, known);
        if (hint.empty() && !known.empty()) hint = fmt::format(" It has {}.", listed(known, "and"));
        diagnostics.add(Mistake(Code::UnknownName, name.span,
                                "{} has no field '{}' that a roster can set.{}",
                                program.kinds[of].name, name.text, hint));
      }
    }
  }
  rosters_are_sound_ = !diagnostics.has_errors();
  for (const auto& entry : ruleset.all<syntax::Field>()) {
    diagnostics.attempt([&] {
      const Field& built = field(*entry.first);
      const bool gives_side = built.name() == "side" && built.type.is_entity(ir::kSideKind) &&
                              built.kind != ir::kNoId && built.column != ir::kNoId;
      if (gives_side) {
        std::copy_n(program.columns[built.column].values.begin(), program.kinds[built.kind].size(),
                    program.kinds[built.kind].sides.begin());
      }
    });
  }
}

const Declaration* Model::owner_field(const Declaration& line) {
  const auto& entity = *line.as<syntax::Entity>();
  if (!entity.owner) return nullptr;
  const Declaration* found = nullptr;
  for (const auto& [name, declaration] : kinds[kind(entity.kind)].fields) {
    const std::string& type = declaration->as<syntax::Field>()->type.name.text;
    const auto owner_kind = vocabulary.find_kind(type);
    if (owner_kind && vocabulary.find_entity(*owner_kind, entity.owner) &&
        (found == nullptr || name == lower_case(type))) {
      found = declaration;
    }
  }
  if (found != nullptr) return found;
  throw Mistake(Code::UnknownName, entity.owner.span,
                "'{}' is not a side, or anything else that {} can belong to.{}", entity.owner.text,
                with_article(entity.kind.text),
                suggestion(entity.owner.text, vocabulary.entity_names(ir::kSideKind)));
}

const Field& Model::field(const Declaration& declaration) {
  return fields_.get(declaration, diagnostics, [&] { return build_field(declaration); });
}

const Field* Model::find_field(int32_t of, const std::string& name) {
  const auto found = kinds[of].fields.find(name);
  return found == kinds[of].fields.end() ? nullptr : &field(*found->second);
}

const Field& Model::link(int32_t of, int32_t owner_kind, Span span) {
  const std::string& owner = program.kinds[owner_kind].name;
  if (const Field* named = find_field(of, lower_case(owner))) return *named;
  std::vector<const Field*> links;
  for (const auto& [name, declaration] : kinds[of].fields) {
    if (declaration->as<syntax::Field>()->type.name.text == owner) {
      links.push_back(&field(*declaration));
    }
  }
  if (links.size() == 1) return *links.front();
  const std::string subject = with_article(program.kinds[of].name);
  if (links.empty()) {
    throw Mistake(Code::Incomplete, span,
                  "Nothing says which {} {} belongs to. Give it a field '{}: {}'.", owner, subject,
                  lower_case(owner), owner);
  }
  throw Mistake(Code::Ambiguous, span, "Both '{}' and '{}' link {} to {}. Say which with 'where'.",
                links[0]->name(), links[1]->name(), subject, with_article(owner));
}

Field Model::build_field(const Declaration& declaration) {
  const auto& written = *declaration.as<syntax::Field>();
  Field made{&declaration, written.kind ? kind(written.kind) : ir::kNoId};
  if (written.kind && (made.name() == "name" || made.name() == "id")) {
    throw Mistake(Code::Duplicate, declaration.name.span, "Every kind has '{}' already.",
                  made.name());
  }
  if (made.is_derived()) return made;
  made.type = written.type ? resolve(written.type)
                           : declared_like(*this, constant(written.value).type, written.value.span);
  const std::string name = (written.kind ? written.kind.text + "." : "") + made.name();
  const int32_t entities = written.kind ? std::max(program.kinds[made.kind].size(), 1) : 1;

  budget.spend_on_values(entities * (16 + std::ssize(kinds[std::max(made.kind, 0)].fields)),
                         declaration.span);

  // This comes first, so that a mistake in the secret's owner hides none in the field's own cells.
  std::vector<int32_t> initial;
  if (made.type.base != Type::Base::Pile) initial = initial_values(made);
  if (written.known_to) {
    const Type truth = Type::yes_no();
    const auto knower = per_entity(made.kind, written.known_to,
                                   vocabulary.entity_type(ir::kSideKind), "Whoever knows a secret");
    std::vector<int32_t> sides(entities);
    for (int32_t entity = 0; entity < entities; ++entity) sides[entity] = knower(entity);
    if (!written.secret_if || constant(written.secret_if, &truth).value == 1) {
      made.known_to = column(name + " is known to", sides);
    }
  }
  ir::Variable variable{.name = name,
                        .kind = made.kind,
                        .range = made.type.storage(),
                        .format = vocabulary.format_of(made.type),
                        .known_to = made.known_to};
  if (made.type.base == Type::Base::Pile) {
    if (written.value) {
      throw Mistake(Code::NotSettable, written.value.span,
                    "A pile starts empty. Deal into it with a rule in setup.");
    }
    const Deck& deck = decks[made.type.subject];
    variable.width = deck.types();
    variable.range = program.variables[deck.cards].range;
    variable.index_format = program.variables[deck.cards].index_format;
    variable.initial.resize(std::min(int64_t{entities} * deck.types(), limits::kSlots + 1));
  } else {
    variable.initial = std::move(initial);
  }
  // A secret is never a constant, or the code that reads it would be folded away unchecked.
  const bool can_change =
      !written.kind || made.known_to != ir::kNoId || written.role == syntax::Field::Role::Fact ||
      made.type.base == Type::Base::Pile || usage.assigned_fields.contains(made.name());
  if (made.known_to != ir::kNoId && made.type.base != Type::Base::Pile) {
    made.seen = add_variable({.name = name + " as last revealed",
                              .kind = made.kind,
                              .range = variable.range.joined(ir::Range::exactly(kNeverSeen)),
                              .initial = std::vector<int32_t>(entities, kNeverSeen)},
                             declaration.span);
  }
  if (can_change) {
    made.variable = add_variable(std::move(variable), declaration.span);
  } else {
    made.column = column(name, variable.initial);
    made.fixed_values = std::move(variable.initial);
  }
  return made;
}

std::optional<int32_t> Model::usual_value(const Field& field) {
  const Expr& usual = field.syntax().value;
  if (!usual) return field.type.range.optional ? std::optional(ir::kNone) : std::nullopt;
  Emitter emitter(*this, "constant", Purpose::Constant);
  const Type entity = vocabulary.entity_type(field.kind);
  emitter.scope = emitter.scope.about({entity, emitter.ir.placeholder(entity.range)});
  const ir::Value value = lower_as(emitter, usual, field.type, field.name()).value;
  return emitter.ir.was_used() ? std::nullopt : emitter.ir.known(value);
}

std::vector<int32_t> Model::initial_values(const Field& made) {
  const std::string what = "'" + made.name() + "'";
  const Expr& usual = made.syntax().value;
  const auto by_default = usual ? per_entity(made.kind, usual, made.type, what) : nullptr;
  if (made.kind == ir::kNoId) {
    if (!usual && !made.type.range.optional) {
      throw Mistake(Code::Incomplete, made.declaration->span,
                    "{} needs a value to start with, after '='.", what);
    }
    return {usual ? by_default(0) : ir::kNone};
  }

  const Kind& holder = kinds[made.kind];
  const std::vector<const Declaration*>& lines = holder.lines;
  std::vector<int32_t> values(std::max<size_t>(lines.size(), 1), made.type.range.lowest());
  bool complete = true;
  for (int32_t entity = 0; entity < std::ssize(lines); ++entity) {
    complete &= diagnostics.attempt([&] {
      const Declaration* line = lines[entity];
      if (const Expr* given = given_value(line, made.name())) {
        values[entity] = constant(*given, &made.type, what).value;
      } else if (line != nullptr && owner_field(*line) == made.declaration) {
        values[entity] =
            read_value(vocabulary, line->as<syntax::Entity>()->owner, made.type, "This");
      } else if (line == nullptr && holder.groups_by_side && made.name() == "side") {
        values[entity] = (entity - holder.first_spare) / holder.group_size;
      } else if (usual) {
        values[entity] = by_default(entity);
      } else if (rosters_are_sound_ && !made.type.range.optional &&
                 (line != nullptr || made.kind == ir::kSideKind)) {
        throw Mistake(Code::Incomplete, line == nullptr ? made.declaration->span : line->span,
                      "{} needs {}, which is {}.", program.kinds[made.kind].entities[entity], what,
                      vocabulary.describe_fully(made.type));
      }
    });
  }
  if (!complete) throw Mistake::already_reported();
  return values;
}

std::function<int32_t(int32_t)> Model::per_entity(int32_t of, const Expr& expr, const Type& type,
                                                  const std::string& what) {
  Emitter emitter(*this, "constant", Purpose::Constant);
  if (of != ir::kNoId) {
    emitter.scope = emitter.scope.about(emitter.parameter(0, vocabulary.entity_type(of)));
  }
  const ir::Value result = lower_as(emitter, expr, type, what).value;
  if (emitter.ir.known(result)) {
    return [value = emitter.demand_known(result, expr.span)](int32_t) { return value; };
  }
  return [this, span = expr.span, function = emitter.ir.finish(result)](int32_t entity) {
    Emitter one(*this, "constant", Purpose::Constant);
    return one.demand_known(ir::copy_into(one.ir, function, std::array{one.ir.constant(entity)}),
                            span);
  };
}

}  // namespace muster
