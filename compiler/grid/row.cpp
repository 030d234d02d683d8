#include "compiler/grid/row.h"

#include <algorithm>
#include <map>

#include "compiler/grid/markdown.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr size_t kSampled = 30;

Row first_csv_row(std::string_view text, char separator) {
  const std::string ends{separator, '\r', '\n'};
  const auto after_spaces = [&](size_t at) {
    return std::min(text.find_first_not_of(' ', at), text.size());
  };
  const auto ends_cell = [&](size_t at) {
    return at == text.size() || ends.find(text[at]) != std::string::npos;
  };

  Row row;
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

Row first_barred_row(std::string_view text) {
  Row row{.written = first_line(text)};
  std::string_view rest = trimmed(row.written.substr(0, row.written.find_first_of("\r\n")));
  if (rest.starts_with(kBar)) rest.remove_prefix(1);
  while (!rest.empty()) {
    const size_t end = std::min(find_bar(rest), rest.size());
    const std::string_view cell = trimmed(rest.substr(0, end));
    row.cells.push_back({without_marks(cell), cell});
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return row;
}

char likeliest_csv_sign(std::string_view text) {
  // The right sign gives most rows one number of cells. A title or a decimal comma misleads about
  // only some.
  const auto merit = [&](char sign) {
    std::map<size_t, size_t> rows_by_cells;
    std::string_view rest = text;
    for (size_t rows = 0; rows < kSampled && !rest.empty(); ++rows) {
      const Row row = first_csv_row(rest, sign);
      if (row.cells.size() > 1) ++rows_by_cells[row.cells.size()];
      rest.remove_prefix(row.written.size());
    }
    std::pair<size_t, size_t> best;
    for (const auto& [cells, rows] : rows_by_cells) best = std::max(best, {rows, cells});
    return best;
  };
  return std::ranges::max({'\t', ';', ','}, {}, merit);
}

bool has_rule_line(std::string_view text) {
  for (std::string_view line; !text.empty(); text.remove_prefix(line.size())) {
    line = first_line(text);
    if (line.find(kBar) != std::string_view::npos &&
        line.find_first_not_of("|-: \t\r\n") == std::string_view::npos &&
        is_rule_line(first_barred_row(line))) {
      return true;
    }
  }
  return false;
}

}  // namespace

size_t Row::filled_cells() const {
  return std::ranges::count_if(cells, [](const Cell& cell) { return !trimmed(cell.text).empty(); });
}

Row first_row(std::string_view text, char separator) {
  return separator == kBar ? first_barred_row(text) : first_csv_row(text, separator);
}

std::string_view first_line(std::string_view text) {
  const size_t end = std::min(text.find_first_of("\r\n"), text.size());
  return text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

char separator_of(std::string_view text) {
  const std::string_view line =
      trimmed(first_line(text.substr(std::min(text.find_first_not_of(" \r\n"), text.size()))));
  const char sign = likeliest_csv_sign(text);
  const bool is_barred = line.find(kBar) != std::string_view::npos &&
                         (line.starts_with(kBar) || text.find(sign) == std::string_view::npos);
  return is_barred || has_rule_line(text) ? kBar : sign;
}

std::optional<char> declared_separator(std::string_view text) {
  return text.starts_with("sep=") && text.size() > 4 ? std::optional(text[4]) : std::nullopt;
}

bool is_rule_line(const Row& row) {
  return !row.cells.empty() && std::ranges::all_of(row.cells, [](const Row::Cell& cell) {
    return cell.written.find_first_not_of("-:") == std::string_view::npos &&
           cell.written.find('-') != std::string_view::npos;
  });
}

bool is_fence(std::string_view line) { return line.starts_with("```"); }

}  // namespace muster
