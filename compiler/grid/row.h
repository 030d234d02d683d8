// Splits CSV and Markdown into cells, with the place of each. No CSV library that both Debian and
// conda-forge have gives places, or takes text that arrives in pieces.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

inline constexpr char kBar = '|';

struct Row {
  struct Cell {
    /// Without CSV's quotation marks, or Markdown's marks.
    std::string text;
    std::string_view written;
  };

  std::vector<Cell> cells;
  /// All of the row, with its line end if it has one.
  std::string_view written;
  /// Whether the text ran out inside the quotation marks of the last cell.
  bool is_open = false;

  size_t filled_cells() const;
};

/// The row that the text starts with: Markdown if the separator is a bar, and otherwise CSV. There,
/// a quotation mark that cannot start or end a cell is part of it, as in 4".
Row first_row(std::string_view text, char separator);

/// The first line, with its end.
std::string_view first_line(std::string_view text);

/// Spreadsheets in many countries save with semicolons. The first rows show which sign was used.
char separator_of(std::string_view text);

/// The sign that a first line such as "sep=;" names. Excel reads one, and so some programs write
/// it.
std::optional<char> declared_separator(std::string_view text);

/// The line of dashes that Markdown puts under a header.
bool is_rule_line(const Row& row);

/// The line of backquotes around a table that has been copied from a README.
bool is_fence(std::string_view line);

}  // namespace muster
