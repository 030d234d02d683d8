#include "services/results/settable.h"

#include <algorithm>

#include "compiler/compose/cell_names.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

std::vector<std::vector<std::string>> texts_of_cells(const Outline::Table& table) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& row : table.rows) {
    std::ranges::transform(row, std::back_inserter(rows.emplace_back()),
                           [](const Outline::Table::Cell& cell) { return cell.written.text; });
  }
  return rows;
}

/// A quantity is the likeliest thing to be varied. It is empty if the kind has no line or no field.
std::string example_field(const CompiledRules& rules, int32_t kind) {
  const Outline& outline = rules.outline();
  const auto spares = std::ranges::find(outline.spares, kind, &Outline::Spares::kind);
  const ir::Kind& lines = rules.program().kinds[kind];
  const Outline::Field* chosen = nullptr;
  for (const Outline::Field& field : outline.fields) {
    if (field.kind != kind || field.type.base == Type::Base::Pile) continue;
    if (chosen == nullptr || (!chosen->type.is_quantity() && field.type.is_quantity()))
      chosen = &field;
  }
  if (chosen == nullptr || (spares == outline.spares.end() ? lines.size() : spares->first) == 0)
    return "";
  std::string title = rules.glossary().id_of(kind, 0);
  const bool has_id = !title.empty();
  if (!has_id) title = lines.entities.front();
  // The copies of a line are numbered, and only the line itself can be set.
  const auto is_copied = [&](const Symbol& symbol) {
    return symbol.name == title &&
           rules.sources().text(symbol.span).find(title) == std::string::npos;
  };
  if (title.ends_with(has_id ? "_1" : " 1") &&
      std::ranges::any_of(rules.compilation().symbols, is_copied))
    title.resize(title.size() - 2);
  const bool is_shared = std::ranges::any_of(rules.program().kinds, [&](const ir::Kind& other) {
    return &other != &lines && std::ranges::count(other.entities, title) > 0;
  });
  return fmt::format("{}{}.{}", is_shared ? lines.name + " " : "",
                     is_word(title) ? title : '"' + title + '"', chosen->name);
}

}  // namespace

std::string barred_rows(const std::vector<std::vector<std::string>>& rows,
                        std::string_view indent) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], display_width(row[at]));
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (size_t at = 0; at < row.size(); ++at) {
      text +=
          fmt::format("| {}{} ", row[at], std::string(widths[at] - display_width(row[at]), ' '));
    }
    text += "|\n";
  }
  return text;
}

Json tables_as_json(const CompiledRules& rules) {
  Json tables = Json::array();
  for (const Outline::Table& table : rules.outline().tables)
    tables.push_back({{"name", table.name}, {"use", table.use}, {"rows", texts_of_cells(table)}});
  return tables;
}

std::string tables_as_text(const CompiledRules& rules) {
  std::string text;
  for (const Outline::Table& table : rules.outline().tables) {
    std::vector<std::vector<std::string>> rows = texts_of_cells(table);
    for (auto& row : rows) std::ranges::transform(row, row.begin(), printable);
    const std::string_view link = table.use.starts_with("by ") ? " " : ", ";
    text += "  " +
            printable(table.name + (table.use.empty() ? "" : fmt::format("{}{}", link, table.use)));
    text += "\n" + barred_rows(rows, "    ");
  }
  return text;
}

std::string examples_to_set(const CompiledRules& rules) {
  std::vector<std::string> names;
  for (int32_t kind = 0; kind < std::ssize(rules.program().kinds); ++kind) {
    // A system has only stand-ins for its sides.
    if (kind != ir::kSideKind || !rules.compilation().unplayable)
      names.push_back(example_field(rules, kind));
  }
  for (const Outline::Field& field : rules.outline().fields) {
    if (field.role != Outline::Field::Role::Deck) continue;
    const ir::Program& program = rules.program();
    const ir::Format& cards = program.formats[program.variables[field.variable].index_format];
    if (cards.style == ir::Format::Style::Label && !cards.labels.empty() &&
        is_word(cards.labels.front()))
      names.push_back(field.name + "." + cards.labels.front());
  }
  for (const Outline::Table& table : rules.outline().tables) {
    Grid grid;
    for (const auto& row : table.rows) {
      std::ranges::transform(row, std::back_inserter(grid.emplace_back()),
                             &Outline::Table::Cell::written);
    }
    names.push_back(cell_label(table.name, grid, grid.size() - 1, 1));
  }
  std::string text;
  for (const std::string& name : names) text += name.empty() ? "" : "  " + printable(name) + "\n";
  return text;
}

}  // namespace muster
