#include "services/authoring/table_alignment.h"

#include <algorithm>

#include "compiler/grid/inline_rows.h"
#include "compiler/grid/markdown.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

/// A longer cell sticks out, so that one paragraph of prose does not widen every row.
constexpr size_t kWidestColumn = 90;

}  // namespace

std::vector<std::string> aligned_rows(const std::vector<std::string_view>& lines, size_t indent) {
  const std::vector<Row> rows = split_rows(lines);
  const auto is_rule = [&](size_t at) { return at == 1 && is_rule_line(rows[at]); };
  std::vector<size_t> widths;
  for (size_t at = 0; at < rows.size(); ++at) {
    widths.resize(std::max(widths.size(), rows[at].cells.size()), 1);
    for (size_t column = 0; column < rows[at].cells.size(); ++column) {
      const std::string_view cell = rows[at].cells[column].written;
      // Between bars, such a cell would be two.
      if (find_bar(cell) != std::string_view::npos) return {lines.begin(), lines.end()};
      const size_t width = is_rule(at) ? 2 : display_width(cell);
      if (width <= kWidestColumn) widths[column] = std::max(widths[column], width);
    }
  }
  std::vector<std::string> written;
  for (size_t at = 0; at < rows.size(); ++at) {
    std::string& text = written.emplace_back(std::string(indent, ' ') + "|");
    for (size_t column = 0; column < rows[at].cells.size(); ++column) {
      const std::string cell = is_rule(at) ? std::string(widths[column], '-')
                                           : std::string(rows[at].cells[column].written);
      text += " " + cell +
              std::string(widths[column] - std::min(widths[column], display_width(cell)), ' ') +
              " |";
    }
  }
  return written;
}

std::optional<std::string> aligned_table(std::string_view text) {
  // Rows without bars are known only by coming after a declaration.
  constexpr std::string_view kDeclaration = "table pasted\n";
  const std::string declared = std::string(kDeclaration).append(text);
  const std::vector<std::string_view> unmarked = find_unmarked_rows(declared);
  std::vector<std::string_view> rows;
  for (std::string_view rest = std::string_view(declared).substr(kDeclaration.size());
       !rest.empty(); rest.remove_prefix(first_line(rest).size())) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (trimmed(line).empty()) continue;
    const bool is_row = trimmed(line).starts_with(kBar) ||
                        std::ranges::binary_search(unmarked, line.data(), {},
                                                   [](std::string_view row) { return row.data(); });
    if (!is_row) return std::nullopt;
    rows.push_back(line);
  }
  if (rows.empty()) return std::nullopt;
  std::string table;
  for (const std::string& row : aligned_rows(rows, 2)) table += row + "\n";
  return table;
}

}  // namespace muster
