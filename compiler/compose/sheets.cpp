#include "compiler/compose/sheets.h"

#include <algorithm>

#include "compiler/source/csv.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Grid;
using syntax::Name;

Grid split(const Sources& sources, Span text) {
  std::string_view rest = sources.text(text);
  if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
  if (const auto bad = find_bad_utf8(rest)) {
    throw Mistake(Code::Encoding, sources.span_of(text, rest.substr(*bad, 1)),
                  "This is not text. From a spreadsheet, save the file as 'CSV UTF-8'.");
  }
  // Excel reads a first line such as "sep=;", and so some programs write one.
  const bool is_declared = rest.starts_with("sep=") && rest.size() > 4;
  const char separator = is_declared ? rest[4] : separator_of(rest);
  if (is_declared) rest.remove_prefix(5);

  Grid grid;
  while (!rest.empty()) {
    const CsvRow row = first_csv_row(rest, separator);
    std::vector<Name> cells;
    cells.reserve(row.cells.size());
    for (const CsvRow::Cell& cell : row.cells) {
      // A cell in braces is parsed where it lies, and so without its quotation marks.
      std::string_view written = trimmed(cell.written);
      if (written.size() == cell.text.size() + 2 && written.starts_with('"'))
        written = written.substr(1, cell.text.size());
      cells.push_back({plain_cell(cell.text), sources.span_of(text, trimmed(written))});
    }
    if (row.is_open) {
      throw Mistake(Code::Unclosed, cells.back().span,
                    "This cell's quotation mark is never closed.");
    }
    for (const Name& cell : cells) demand_token_fits(cell.span);
    if (std::ranges::any_of(cells, &Name::operator bool)) grid.push_back(std::move(cells));
    rest.remove_prefix(row.written.size());
  }
  return grid;
}

/// A spreadsheet keeps the separators of columns that are left empty, or that were once used.
void drop_empty_columns(Grid& grid) {
  const size_t width = std::ranges::max(grid, {}, &std::vector<Name>::size).size();
  std::vector<bool> is_used(width);
  for (const std::vector<Name>& row : grid) {
    for (size_t at = 0; at < row.size(); ++at) is_used[at] = is_used[at] || row[at];
  }
  for (std::vector<Name>& row : grid) {
    std::vector<Name> kept;
    for (size_t at = 0; at < row.size(); ++at) {
      if (is_used[at]) kept.push_back(std::move(row[at]));
    }
    row = std::move(kept);
    while (row.size() > grid.front().size() && !row.back()) row.pop_back();
  }
}

}  // namespace

Grid read_sheet(const Sources& sources, Span text,
                const std::function<bool(const std::vector<Name>&)>& is_header) {
  Grid grid = split(sources, text);
  if (grid.empty()) {
    throw Mistake(Code::TableShape, text,
                  "This file is empty. It needs at least a header that names its columns.");
  }
  if (const auto header = std::ranges::find_if(grid, is_header); header != grid.end())
    grid.erase(grid.begin(), header);
  drop_empty_columns(grid);
  return grid;
}

Grid read_table_sheet(const Sources& sources, Span text) {
  // A header has all of its cells, or all but its corner. A title has one.
  size_t width = 0;
  for (const std::vector<Name>& row : split(sources, text)) {
    width = std::max<size_t>(width, std::ranges::count_if(row, &Name::operator bool));
  }
  Grid grid = read_sheet(sources, text, [&](const std::vector<Name>& row) {
    const size_t filled = std::ranges::count_if(row, &Name::operator bool);
    return filled == width || (filled + 1 == width && !row.front() && row.size() >= width);
  });
  for (const std::vector<Name>& row : grid) {
    if (row.size() == grid.front().size()) continue;
    throw Mistake(Code::TableShape, joined(row.front().span, row.back().span),
                  "This row has {} cell{}, but the header has {}.", row.size(),
                  row.size() == 1 ? "" : "s", grid.front().size());
  }
  return grid;
}

}  // namespace muster
