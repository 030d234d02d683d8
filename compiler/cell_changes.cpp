#include "compiler/cell_changes.h"

#include <algorithm>

#include "compiler/check/band_moves.h"
#include "compiler/compose/cell_names.h"
#include "compiler/lower/model/model.h"
#include "compiler/lower/values/constants.h"

namespace muster {
namespace {

bool is_cell_change(const Adjustment& adjustment) {
  return adjustment.part.sort == Part::Sort::Cell;
}

/// A test has the last word, and can have replaced or reshaped the table since.
bool still_has(const Grid& grid, const Part& cell) {
  return cell.row < grid.size() && cell.column < grid[cell.row].size() &&
         grid[cell.row][cell.column].span == cell.written.span;
}

/// Nothing if the table's dice are wrong, which checking it will report.
std::optional<TableContext> context_if_sound(Model& model, const syntax::Declaration& table) {
  try {
    return model.tables.context_for(table).first;
  } catch (const Mistake&) {
    return std::nullopt;
  }
}

/// Adds the neighbours that have moved to the adjustments.
Grid changed_grid(Model& model, const syntax::Declaration& table,
                  std::vector<Adjustment>& adjustments) {
  const auto& written = *table.as<syntax::Table>();
  Grid grid = written.grid;
  NewCells given;
  Part sample;
  for (const Adjustment& each : adjustments) {
    const Part& cell = each.part;
    if (!is_cell_change(each) || cell.owner != table.name.text || !still_has(written.grid, cell))
      continue;
    given[cell.written.span] = grid[cell.row][cell.column] = each.value;
    sample = cell;
  }
  const auto context = given.empty() ? std::nullopt : context_if_sound(model, table);
  if (!context) return grid;

  const NewCells moved = move_bands(table, given, *context);
  for (size_t row = 0; row < grid.size(); ++row) {
    for (size_t column = 0; column < grid[row].size(); ++column) {
      const auto found = moved.find(written.grid[row][column].span);
      if (found == moved.end()) continue;
      Part neighbour = sample;
      neighbour.label = cell_label(table.name.text, written.grid, row, column);
      neighbour.row = row;
      neighbour.column = column;
      neighbour.written = std::exchange(grid[row][column], found->second);
      adjustments.push_back({neighbour, found->second, true});
    }
  }
  return grid;
}

}  // namespace

void change_cells(Ruleset& ruleset, const Sources& sources) {
  if (std::ranges::none_of(ruleset.adjustments, is_cell_change)) return;
  std::vector<std::pair<size_t, Grid>> grids;
  {
    // Only the tables as they were printed show which cells are bands, and of what type. Whatever
    // else is wrong with the rules is reported when they are checked in earnest.
    Diagnostics unheard;
    References unused;
    Model model(ruleset, sources, unheard, unused, constant_evaluator());
    for (const auto& [table, body] : ruleset.all<syntax::Table>()) {
      grids.emplace_back(table - ruleset.declarations.data(),
                         changed_grid(model, *table, ruleset.adjustments));
    }
  }
  for (auto& [place, grid] : grids)
    std::get<syntax::Table>(ruleset.declarations[place].body).grid = std::move(grid);
}

}  // namespace muster
