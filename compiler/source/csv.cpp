#include "compiler/source/csv.h"

#include <algorithm>
#include <map>

namespace muster {

CsvRow first_csv_row(std::string_view text, char separator) {
  const std::string ends{separator, '\r', '\n'};
  const auto after_spaces = [&](size_t at) {
    return std::min(text.find_first_not_of(' ', at), text.size());
  };
  const auto ends_cell = [&](size_t at) {
    return at == text.size() || ends.find(text[at]) != std::string::npos;
  };

  CsvRow row;
  size_t at = 0;
  for (bool has_more = true; has_more; ++at) {
    const size_t start = at;
    std::string contents;
    if (text.substr(after_spaces(at)).starts_with('"')) {
      for (at = after_spaces(at) + 1; at < text.size(); ++at) {
        if (text.substr(at).starts_with("\"\"")) {
          ++at;
        } else if (text[at] == '"' && ends_cell(after_spaces(at + 1))) {
          break;
        }
        contents += text[at];
      }
      row.is_open = at == text.size();
      at = after_spaces(at + 1);
    } else {
      at = std::min(text.find_first_of(ends, at), text.size());
      contents = text.substr(start, at - start);
    }
    row.cells.push_back({std::move(contents), text.substr(start, at - start)});
    has_more = at < text.size() && text[at] == separator;
    if (text.substr(at).starts_with("\r\n")) ++at;
  }
  row.written = text.substr(0, at);
  return row;
}

char separator_of(std::string_view text) {
  constexpr size_t kSampled = 30;
  // The right sign gives most rows one number of cells. A title or a decimal comma misleads about
  // only some.
  const auto merit = [&](char sign) {
    std::map<size_t, size_t> rows_by_cells;
    std::string_view rest = text;
    for (size_t rows = 0; rows < kSampled && !rest.empty(); ++rows) {
      const CsvRow row = first_csv_row(rest, sign);
      if (row.cells.size() > 1) ++rows_by_cells[row.cells.size()];
      rest.remove_prefix(row.written.size());
    }
    std::pair<size_t, size_t> best;
    for (const auto& [cells, rows] : rows_by_cells) best = std::max(best, {rows, cells});
    return best;
  };
  return std::ranges::max({'\t', ';', ','}, {}, merit);
}

}  // namespace muster
