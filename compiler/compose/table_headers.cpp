#include "compiler/compose/table_headers.h"

#include <algorithm>

#include "compiler/grid/headings.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

bool has_header_under_empty_one(const syntax::Table& table) {
  const Grid& grid = table.grid;
  if (grid.size() < 3 || !is_empty_row(grid.front())) return false;
  const std::string& corner = grid[1].front().text;
  if (table.use == syntax::Table::Use::Rolling)
    return !table.keys.empty() || !looks_like_rolls(corner);
  if (table.use == syntax::Table::Use::FirstMatch)
    return is_among(heading_key(corner), {"when", "if", "condition"});
  return table.keys.size() == 2 ||
         (table.keys.size() == 1 &&
          heading_key(corner) == heading_key(table.keys.front().name.text));
}

/// The width of the first part, if the header is that part over and over.
size_t folded_width(const std::vector<Name>& header) {
  const auto again =
      std::ranges::find(header.begin() + 1, header.end(), header.front().text, &Name::text);
  const auto width = static_cast<size_t>(again - header.begin());
  const bool repeats = header.front() && width > 1 && header.size() % width == 0 &&
                       std::equal(again, header.end(), header.begin(),
                                  [](const Name& a, const Name& b) { return a.text == b.text; });
  return repeats ? width : header.size();
}

Grid unfolded(const Grid& grid) {
  const auto width = static_cast<ptrdiff_t>(folded_width(grid.front()));
  Grid tall;
  for (ptrdiff_t left = 0; left < std::ssize(grid.front()); left += width) {
    for (size_t row = left == 0 ? 0 : 1; row < grid.size(); ++row) {
      std::vector<Name> cells(grid[row].begin() + left, grid[row].begin() + left + width);
      if (row == 0 || !is_empty_row(cells)) tall.push_back(std::move(cells));
    }
  }
  return tall;
}

}  // namespace

void settle_header(syntax::Table& table) {
  Grid& grid = table.grid;
  if (has_header_under_empty_one(table)) grid.erase(grid.begin());
  if (table.use != syntax::Table::Use::Rolling || !table.keys.empty() || grid.size() < 3) return;
  if (looks_like_rolls(grid.front().front().text)) {
    std::vector<Name> header = grid.front();
    for (Name& cell : header) cell = {"", {cell.span.file, cell.span.begin, cell.span.begin}};
    grid.insert(grid.begin(), header);
  }
  grid = unfolded(grid);
}

}  // namespace muster
