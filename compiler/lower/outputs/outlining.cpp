#include "compiler/lower/outputs/outlining.h"

#include <algorithm>

namespace muster {
namespace {

using FieldRole = Outline::Field::Role;

/// Variables are renumbered once lowering is over, but keep their names.
int32_t find_variable(const ir::Program& program, const std::string& name) {
  const auto found = std::ranges::find_if(program.variables, [&](const ir::Variable& variable) {
    return variable.name == name && variable.role == ir::Variable::Role::State;
  });
  return found == program.variables.end() ? ir::kNoId
                                          : static_cast<int32_t>(found - program.variables.begin());
}

void add_fields(Model& model, Outline& outline) {
  const ir::Program& program = model.program;
  for (const auto& [declaration, written] : model.ruleset.all<syntax::Field>()) {
    const Field& field = model.fields.of(*declaration);
    if (field.is_derived()) continue;
    const std::string name = (written->kind ? written->kind.text + "." : "") + field.name();
    FieldRole role = field.variable == ir::kNoId ? FieldRole::Fixed : FieldRole::Changing;
    if (written->role == syntax::Field::Role::Fact) role = FieldRole::Fact;
    outline.fields.push_back(
        {{field.name(), field.type},
         field.kind,
         role,
         field.fixed_values,
         find_variable(program, name),
         find_variable(program, name + " as last revealed"),
         !written->value && !field.type.range.optional && field.type.base != Type::Base::Pile});
  }
  for (int32_t deck = 0; deck < std::ssize(model.decks); ++deck) {
    for (const char* part : {"", ".discards"}) {
      const std::string name = model.decks[deck].declaration->name.text + part;
      outline.fields.push_back(
          {{name, {Type::Base::Pile, deck, {}, {}}},
           model.decks[deck].syntax().for_each_side ? ir::kSideKind : ir::kNoId,
           *part == '\0' ? FieldRole::Deck : FieldRole::Changing,
           {},
           find_variable(program, name)});
    }
  }
  for (Outline::Field& field : outline.fields) {
    field.has_secret_size = field.type.base == Type::Base::Pile &&
                            model.decks_of_secret_size.contains(field.type.subject);
  }
  if (model.clock != ir::kNoId) {
    outline.fields.push_back({{"time", Type::time()},
                              ir::kNoId,
                              FieldRole::Changing,
                              {},
                              find_variable(program, "time")});
  }
}

double chance_of(const Table& table, const Table::Cell& cell) {
  double chance = 0;
  for (const ir::Range run : cell.values) {
    for (auto total = table.totals.lower_bound(run.low);
         total != table.totals.end() && total->first <= run.high; ++total)
      chance += total->second;
  }
  if (!cell.is_rest) return chance;
  // Rounding would otherwise leave a trace of a chance where the other cells take every total.
  constexpr double kRounding = 1e-12;
  return 1 - chance < kRounding ? 0 : 1 - chance;
}

Outline::Table outline_of(const Model& model, const Table& table) {
  const syntax::Table& written = table.syntax();
  Outline::Table outlined{
      table.name(), "", written.dice ? std::string(model.sources.text(written.dice.span)) : "", {}};
  for (const Table::Key& key : table.keys)
    outlined.use += (outlined.use.empty() ? "by " : " and ") + key.name;
  if (written.dice) {
    outlined.use += fmt::format("{}{} {}", outlined.use.empty() ? "" : ", ",
                                written.use == syntax::Table::Use::Needing ? "needing" : "rolling",
                                outlined.dice);
  }
  std::map<Span, double> chances;
  for (const Table::Cell& cell : table.roll_cells) {
    if (!table.totals.empty()) chances[cell.written.span] = chance_of(table, cell);
  }
  for (const std::vector<syntax::Name>& row : written.grid) {
    std::vector<Outline::Table::Cell>& cells = outlined.rows.emplace_back();
    for (const syntax::Name& cell : row) {
      const auto chance = chances.find(cell.span);
      cells.push_back(
          {cell, chance == chances.end() ? std::nullopt : std::optional(chance->second)});
    }
  }
  return outlined;
}

/// The turn, and the tracks and facts of the whole game, can differ from row to row too.
void add_state_inputs(const ir::Program& program, const Outline& outline, bool is_requirement,
                      Outline::Form& form) {
  const auto add = [&](Outline::Input input) {
    if (std::ranges::any_of(form.inputs, [&](const Outline::Input& other) {
          return other.op == input.op && other.subject == input.subject;
        })) {
      return;
    }
    if (std::ranges::count(form.inputs, input.name, &Outline::Input::name) > 0) {
      input.name.insert(0, "game.");
    }
    form.inputs.push_back(std::move(input));
  };
  for (const ir::Instruction& instruction : program.entries[form.entry].function.code) {
    if (instruction.op == ir::Op::Turn) {
      add({{"turn", Type::number({0, program.turns})},
           ir::Op::Turn,
           0,
           is_requirement ? std::optional(0) : std::nullopt});
    }
    if (instruction.op != ir::Op::Load) continue;
    const auto field =
        std::ranges::find(outline.fields, instruction.subject, &Outline::Field::variable);
    if (field != outline.fields.end() && field->kind == ir::kNoId &&
        field->type.base != Type::Base::Pile) {
      add({{field->name, field->type},
           ir::Op::Load,
           field->variable,
           program.variables[field->variable].initial.front()});
    }
  }
}

}  // namespace

Outline finish_outline(Model& model) {
  Outline outline = std::move(model.outline);
  for (const auto& [declaration, written] : model.ruleset.all<syntax::Setting>()) {
    const Constant& value = model.settings.value(*declaration);
    outline.settings.push_back({{declaration->name.text, value.type}, value.value});
  }
  add_fields(model, outline);
  for (const auto& [declaration, written] : model.ruleset.all<syntax::Table>()) {
    outline.tables.push_back(outline_of(model, model.tables[model.tables.id_of(*declaration)]));
  }
  for (int32_t id = 0; id < std::ssize(model.kinds); ++id) {
    const Kind& kind = model.kinds[id];
    if (kind.made == ir::kNoId) continue;
    outline.spares.push_back({id, kind.first_spare, kind.group_size,
                              find_variable(model.program, "new " + model.program.kinds[id].name)});
  }
  for (Outline::Query& query : outline.queries) {
    for (Outline::Form& form : query.forms) {
      add_state_inputs(model.program, outline, query.sort == Outline::Query::Sort::Requirement,
                       form);
      query.rolls |= std::ranges::any_of(model.program.entries[form.entry].function.code,
                                         ir::is_chance, &ir::Instruction::op);
    }
  }
  outline.glossary = std::make_shared<const Glossary>(model.vocabulary);
  return outline;
}

}  // namespace muster
