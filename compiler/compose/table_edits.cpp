#include "compiler/compose/table_edits.h"

#include <algorithm>
#include <optional>

#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Grid;
using syntax::Name;
using How = syntax::EditTable::How;

/// The headings of a table's rows or of its columns. Index 0 is the corner, which is neither.
class Headings {
 public:
  Headings(const Name& table, const Grid& grid, bool of_rows)
      : table_(&table), noun_(of_rows ? "row" : "column") {
    for (size_t at = 1; at < (of_rows ? grid.size() : grid.front().size()); ++at) {
      texts_.push_back(of_rows ? grid[at][0].text : grid[0][at].text);
    }
  }

  std::optional<size_t> find(const Name& heading) const {
    const auto found = std::ranges::find(texts_, loosely(heading.text), loosely);
    return found == texts_.end() ? std::nullopt : std::optional<size_t>(found - texts_.begin() + 1);
  }

  size_t demand(const Name& heading) const {
    if (const auto found = find(heading)) return *found;
    throw Mistake(Code::StaleChange, heading.span,
                  "{0} has no {1} '{2}', only {3}. A new {1} needs 'add to {0}'.", table_->text,
                  noun_, heading.text, listed(texts_, "and"));
  }

 private:
  const Name* table_;
  std::string_view noun_;
  std::vector<std::string> texts_;
};

void make_room(const Name& name, syntax::Table& table, const Grid& edit) {
  Grid& grid = table.grid;
  const Headings rows(name, grid, true);
  const Headings columns(name, grid, false);
  const size_t cells_before = grid.size() * grid.front().size();
  for (size_t column = 1; column < edit.front().size(); ++column) {
    if (columns.find(edit[0][column])) continue;
    for (auto& row : grid) row.push_back({"", edit[0][column].span});
    grid.front().back() = edit[0][column];
  }
  // A condition added below `otherwise` could never match, so new ones go on top.
  size_t top = 1;
  for (size_t row = 1; row < edit.size(); ++row) {
    if (rows.find(edit[row][0])) continue;
    std::vector<Name> cells(grid.front().size(), {"", edit[row][0].span});
    cells.front() = edit[row][0];
    const size_t place = table.use == syntax::Table::Use::FirstMatch ? top++ : grid.size();
    grid.insert(grid.begin() + static_cast<ptrdiff_t>(place), cells);
  }
  if (grid.size() * grid.front().size() == cells_before) {
    throw Mistake(Code::StaleChange, name.span,
                  "{0} has these rows and columns already. To alter them, write 'change {0}'.",
                  name.text);
  }
}

}  // namespace

std::string loosely(std::string_view text) {
  std::string plain = lower_case(text);
  std::erase_if(plain, [](char byte) { return byte == ' ' || byte == '"'; });
  return plain;
}

void edit_table(const Name& name, syntax::Table& table, const syntax::EditTable& edit,
                const TouchCell& touch) {
  Grid& grid = table.grid;
  if (edit.how == How::RemoveRow) {
    touch(edit.removed.span, {loosely(edit.removed.text)});
    grid.erase(grid.begin() +
               static_cast<ptrdiff_t>(Headings(name, grid, true).demand(edit.removed)));
    return;
  }
  if (edit.how == How::RemoveColumn) {
    for (const auto& row : grid) {
      touch(edit.removed.span, {loosely(row.front().text), loosely(edit.removed.text)});
    }
    const auto column = static_cast<ptrdiff_t>(Headings(name, grid, false).demand(edit.removed));
    for (auto& row : grid) row.erase(row.begin() + column);
    return;
  }

  const bool has_two_headers =
      edit.grid.size() > 1 && is_empty_row(edit.grid.front()) && !is_empty_row(grid.front());
  const Grid cells(edit.grid.begin() + (has_two_headers ? 1 : 0), edit.grid.end());
  const Name& corner = cells[0][0];
  if (loosely(corner.text) != loosely(grid[0][0].text)) {
    throw Mistake(Code::StaleChange, corner.span,
                  "The first column of {} is '{}', and it has to come first here too.", name.text,
                  grid[0][0].text);
  }
  if (cells.size() < 2 || cells.front().size() < 2) {
    throw Mistake(Code::StaleChange, corner.span,
                  "This needs a header, and under it the cells to put in.");
  }
  if (edit.how == How::Add) make_room(name, table, cells);
  const Headings rows(name, grid, true);
  const Headings columns(name, grid, false);
  for (size_t row = 1; row < cells.size(); ++row) {
    for (size_t column = 1; column < cells[row].size(); ++column) {
      const Name& cell = cells[row][column];
      touch(cell.span, {loosely(cells[row][0].text), loosely(cells[0][column].text)});
      grid[rows.demand(cells[row][0])][columns.demand(cells[0][column])] = cell;
    }
  }
}

}  // namespace muster
