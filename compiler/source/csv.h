// Splits CSV, with the place of each cell. No library that both Debian and conda-forge have gives
// places, or takes text that arrives in pieces.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster {

struct CsvRow {
  struct Cell {
    /// Without its quotation marks.
    std::string text;
    std::string_view written;
  };

  std::vector<Cell> cells;
  /// All of the row, with its line end if it has one.
  std::string_view written;
  /// Whether the text ran out inside the quotation marks of the last cell.
  bool is_open = false;
};

/// The row that the text starts with. A quotation mark that cannot start or end a cell is part of
/// it, as in 4".
CsvRow first_csv_row(std::string_view text, char separator);

/// Spreadsheets in many countries save with semicolons. The first rows show which sign was used.
char separator_of(std::string_view text);

}  // namespace muster
