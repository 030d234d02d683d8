// Text that lines up in a terminal, and CSV that is safe in a spreadsheet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster {

/// Columns that line up, with the first to the left and the rest to the right.
class TextTable {
 public:
  void add(std::vector<std::string> cells);
  /// A line that stands outside the columns.
  void add_heading(const std::string& text);
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// Breaks a paragraph into lines, with `first` before the first and as many spaces before the rest.
std::string wrapped(std::string_view first, std::string_view paragraph);

/// A cell of users' text, which a spreadsheet will not take for a formula.
std::string csv_text(std::string_view text);
/// The same between semicolons or tabs, where a comma needs no quotation marks.
std::string csv_text_between(std::string_view text, char separator);

}  // namespace muster
