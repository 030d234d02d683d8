#include "compiler/grid/grid.h"

#include <algorithm>

#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

Name placed(const Sources& sources, Span text, const Row::Cell& cell) {
  // Dice and braces are parsed where they lie, and so without the marks around them.
  std::string_view written = trimmed(cell.written);
  const std::string_view words = trimmed(cell.text);
  if (words.size() > limits::kTokenBytes) demand_token_fits(sources.span_of(text, written));
  if (const size_t start = written.find(words); !words.empty() && start != std::string_view::npos) {
    written = written.substr(start, words.size());
  }
  return {plain_cell(cell.text), sources.span_of(text, written)};
}

bool is_bold(const Row& row) {
  return row.filled_cells() > 0 && std::ranges::all_of(row.cells, [](const Row::Cell& cell) {
           return cell.text.empty() || cell.written.starts_with("**");
         });
}

/// Between rows, one dash to a cell is a row of nothing.
bool is_divider(const Row& row) {
  return is_rule_line(row) && std::ranges::all_of(row.cells, [](const Row::Cell& cell) {
           return cell.written.size() > 2;
         });
}

}  // namespace

Grid grid_of(const Sources& sources, Span text, const std::vector<Row>& rows) {
  Grid grid;
  for (size_t at = 0; at < rows.size(); ++at) {
    const Row& row = rows[at];
    if (at == 1 ? is_rule_line(row) : is_divider(row)) continue;
    const bool may_be_header = at == 0 && !row.cells.empty() &&
                               (rows.size() <= 2 || !is_rule_line(rows[1]) || !is_bold(rows[2]));
    if (row.filled_cells() == 0 && !may_be_header) continue;
    std::vector<Name>& cells = grid.emplace_back();
    for (const Row::Cell& cell : row.cells) cells.push_back(placed(sources, text, cell));
    if (row.is_open) {
      throw Mistake(Code::Unclosed, sources.span_of(text, trimmed(row.cells.back().written)),
                    "This cell's quotation mark is never closed.");
    }
  }
  return grid;
}

bool is_empty_row(const std::vector<Name>& row) {
  return std::ranges::none_of(row, &Name::operator bool);
}

void demand_even_rows(const Grid& grid) {
  for (const std::vector<Name>& row : grid) {
    if (row.size() == grid.front().size()) continue;
    throw Mistake(Code::TableShape, span_of(row), "This row has {} cell{}, but the header has {}.",
                  row.size(), row.size() == 1 ? "" : "s", grid.front().size());
  }
}

Grid transposed(const Grid& grid) {
  Grid turned(grid.front().size());
  for (const auto& row : grid) {
    for (size_t column = 0; column < row.size(); ++column) turned[column].push_back(row[column]);
  }
  return turned;
}

Span span_of(const std::vector<Name>& cells) {
  const bool in_one_run = cells.front().span.file == cells.back().span.file &&
                          cells.front().span.begin <= cells.back().span.end;
  return in_one_run ? joined(cells.front().span, cells.back().span) : cells.front().span;
}

void rename_cells(const Renames& renames, Grid& grid) {
  for (std::vector<Name>& row : grid) {
    for (Name& cell : row) {
      if (const auto found = renames.find(cell.text); found != renames.end())
        cell.text = found->second;
    }
  }
}

}  // namespace muster
