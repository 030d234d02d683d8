#include "compiler/compose/rosters.h"

#include <algorithm>
#include <set>

#include "compiler/source/csv.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Expr;
using syntax::Name;

/// A spreadsheet keeps the separators of columns that were once used.
void drop_empty_columns(syntax::Grid& grid) {
  if (grid.empty()) return;
  while (!grid.front().back()) grid.front().pop_back();
  for (std::vector<Name>& row : grid) {
    while (row.size() > grid.front().size() && !row.back()) row.pop_back();
  }
}

syntax::Declaration read_line(const Name& kind, const Name& owner, const std::vector<Name>& header,
                              const std::vector<Name>& cells) {
  const Span whole = joined(cells.front().span, cells.back().span);
  if (cells.size() != header.size()) {
    throw Mistake(
        whole, "This line has {} cell{}, but the header has {}.{}", cells.size(),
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
      entity.bindings.push_back(
          {Expr::Kind::Binding, cell.span, header[column], {{Expr::Kind::Cell, cell.span, cell}}});
    }
  }
  if (!title) throw Mistake(whole, "This line has no name.");
  if (entity.has_id && !is_word(title.text)) {
    throw Mistake(title.span, "An id is one word, which '{}' is not.", title.text);
  }
  return {title, whole, std::move(entity)};
}

}  // namespace

syntax::Grid read_csv(const Sources& sources, Span text) {
  if (sources.text(text).starts_with("\uFEFF")) text.begin += 3;
  const std::string_view bytes = sources.text(text);
  if (const auto bad = find_bad_utf8(bytes)) {
    throw Mistake(sources.span_of(text, bytes.substr(*bad, 1)),
                  "This is not UTF-8 text. Save the file as 'CSV UTF-8'.");
  }
  const char separator = separator_of(bytes);
  syntax::Grid grid;
  for (std::string_view rest = bytes; !rest.empty();) {
    const CsvRow row = first_csv_row(rest, separator);
    std::vector<Name> cells;
    cells.reserve(row.cells.size());
    for (const CsvRow::Cell& cell : row.cells) {
      cells.push_back(
          {normalised(trimmed(cell.text)), sources.span_of(text, trimmed(cell.written))});
    }
    if (row.is_open)
      throw Mistake(cells.back().span, "This cell's quotation mark is never closed.");
    if (std::ranges::any_of(cells, &Name::operator bool)) grid.push_back(std::move(cells));
    rest.remove_prefix(row.written.size());
  }
  drop_empty_columns(grid);
  if (grid.empty()) {
    throw Mistake(text, "This roster is empty. It needs at least a header that names its columns.");
  }
  return grid;
}

std::vector<syntax::Declaration> roster_lines(const Name& kind, const Name& owner,
                                              const syntax::Grid& grid, Diagnostics& diagnostics) {
  if (grid.empty()) return {};
  const std::vector<Name>& header = grid.front();
  std::set<std::string> columns;
  for (const Name& column : header) {
    if (!column) throw Mistake(column.span, "This column has no heading.");
    if (!columns.insert(column.text).second) {
      throw Mistake(column.span, "There are two columns headed '{}'.", column.text);
    }
  }
  if (!columns.contains("name") && !columns.contains("id")) {
    throw Mistake(joined(header.front().span, header.back().span),
                  "A roster needs a column headed 'name' or 'id'.");
  }

  std::vector<syntax::Declaration> lines;
  for (size_t row = 1; row < grid.size(); ++row) {
    diagnostics.attempt([&] { lines.push_back(read_line(kind, owner, header, grid[row])); });
  }
  return lines;
}

}  // namespace muster
