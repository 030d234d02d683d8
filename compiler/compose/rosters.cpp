#include "compiler/compose/rosters.h"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <set>

#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Expr;
using syntax::Name;

/// libcsv reports no positions, so it is fed a byte at a time while this keeps count.
struct CsvReader {
  const Sources* sources;
  Span cell;
  std::vector<Name> row;
  syntax::Grid grid;

  static void end_cell(void* data, size_t size, void* self) {
    auto& reader = *static_cast<CsvReader*>(self);
    std::string_view written = reader.sources->text(reader.cell);
    written.remove_prefix(std::min(written.find_first_not_of("\r\n"), written.size()));
    const std::string_view contents =
        size == 0 ? "" : std::string_view(static_cast<const char*>(data), size);
    reader.row.push_back(
        {normalised(trimmed(contents)), reader.sources->span_of(reader.cell, trimmed(written))});
    reader.cell.begin = reader.cell.end + 1;
  }

  static void end_row(int /*terminator*/, void* self) {
    auto& reader = *static_cast<CsvReader*>(self);
    if (std::ranges::any_of(reader.row, &Name::operator bool)) reader.grid.push_back(reader.row);
    reader.row.clear();
  }
};

/// Spreadsheets in many countries save with semicolons. The header shows which sign was used.
char separator_of(std::string_view bytes) {
  const size_t start = std::min(bytes.find_first_not_of("\r\n"), bytes.size());
  const std::string_view header = bytes.substr(start, bytes.find_first_of("\r\n", start) - start);
  return std::ranges::max({',', ';', '\t'}, {},
                          [&](char sign) { return std::ranges::count(header, sign); });
}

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
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator_of(bytes));
  CsvReader reader{&sources, {text.file, text.begin, text.begin}, {}, {}};
  for (const char& byte : bytes) {
    csv_parse(&parser, &byte, 1, CsvReader::end_cell, CsvReader::end_row, &reader);
    ++reader.cell.end;
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, CsvReader::end_cell, CsvReader::end_row, &reader) != 0) {
    throw Mistake(reader.cell, "This cell's quotation mark is never closed.");
  }
  drop_empty_columns(reader.grid);
  if (reader.grid.empty()) {
    throw Mistake(text, "This roster is empty. It needs at least a header that names its columns.");
  }
  return reader.grid;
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
