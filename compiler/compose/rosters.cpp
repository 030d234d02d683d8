#include "compiler/compose/rosters.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

using syntax::Name;

syntax::Declaration read_line(const Name& kind, const Name& owner, const std::vector<Name>& header,
                              const std::vector<Name>& cells) {
  const Span whole = joined(cells.front().span, cells.back().span);
  if (cells.size() != header.size()) {
    throw Mistake(
        Code::TableShape, whole, "This line has {} cell{}, but the header has {}.{}", cells.size(),
        cells.size() == 1 ? "" : "s", header.size(),
        cells.size() > header.size() ? " A name with a comma in it needs quotation marks." : "");
  }
  syntax::Entity entity{kind, owner, {}, false};
  Name title;
  for (size_t column = 0; column < header.size(); ++column) {
    const Name& cell = cells[column];
    const bool is_id = header[column].text == "id";
    if (cell && (is_id || (header[column].text == "name" && !entity.has_id))) title = cell;
    entity.has_id |= is_id && cell;
    if (!is_id) {
      entity.bindings.push_back({header[column], syntax::cell(cell), cell.span});
    }
  }
  if (!title) throw Mistake(Code::TableShape, whole, "This line has no name.");
  if (entity.has_id && !is_word(title.text)) {
    throw Mistake(Code::BadValue, title.span, "An id is one word, which '{}' is not.", title.text);
  }
  return {title, whole, std::move(entity)};
}

}  // namespace

bool is_name_column(const Name& heading) {
  return heading_key(heading.text) == "name" || heading_key(heading.text) == "id";
}

void match_headings(std::vector<syntax::Declaration>& declarations) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> fields;
  for (const syntax::Declaration& declaration : declarations) {
    if (const auto* field = declaration.as<syntax::Field>()) {
      fields[{field->kind.text, heading_key(declaration.name.text)}].push_back(
          declaration.name.text);
    }
  }
  for (syntax::Declaration& declaration : declarations) {
    auto* entity = std::get_if<syntax::Entity>(&declaration.body);
    if (entity == nullptr) continue;
    for (syntax::Binding& binding : entity->bindings) {
      const auto found = fields.find({entity->kind.text, heading_key(binding.name.text)});
      if (binding.value.is<form::Cell>() && found != fields.end() && found->second.size() == 1) {
        binding.name.text = found->second.front();
      }
    }
  }
}

std::vector<syntax::Declaration> roster_lines(const Name& kind, const Name& owner,
                                              const syntax::Grid& grid, Diagnostics& diagnostics) {
  if (grid.empty()) return {};
  std::vector<Name> header = grid.front();
  std::set<std::string> columns;
  for (Name& column : header) {
    if (is_name_column(column)) column.text = heading_key(column.text);
    if (!column) throw Mistake(Code::TableShape, column.span, "This column has no heading.");
    if (!columns.insert(heading_key(column.text)).second) {
      throw Mistake(Code::Duplicate, column.span, "There are two columns headed '{}'.",
                    column.text);
    }
  }
  if (!columns.contains("name") && !columns.contains("id")) {
    throw Mistake(Code::TableShape, joined(header.front().span, header.back().span),
                  "A roster needs a column headed 'name' or 'id'.");
  }

  std::vector<syntax::Declaration> lines;
  for (size_t row = 1; row < grid.size(); ++row) {
    diagnostics.attempt([&] { lines.push_back(read_line(kind, owner, header, grid[row])); });
  }
  return lines;
}

}  // namespace muster
