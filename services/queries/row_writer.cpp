#include "services/queries/row_writer.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/grid/markdown.h"
#include "compiler/source/decimals.h"
#include "compiler/source/text.h"
#include "services/formats/layout.h"

namespace muster {

std::string RowWriter::header(const std::vector<std::string>& names) const {
  std::vector<std::string> cells;
  cells.reserve(names.size());
  for (const std::string& name : names) cells.push_back(text(name));
  if (form_.separator == kBar)
    return line(cells) + line(std::vector<std::string>(cells.size(), "---"));
  return (form_.names_separator ? fmt::format("sep={}\n", form_.separator) : "") + line(cells);
}

std::string RowWriter::line(const std::vector<std::string>& cells) const {
  if (form_.separator == kBar) return fmt::format("| {} |\n", fmt::join(cells, " | "));
  return fmt::format("{}\n", fmt::join(cells, std::string(1, form_.separator)));
}

std::string RowWriter::text(std::string_view words) const {
  return form_.separator == kBar ? markdown_text(words) : csv_text_between(words, form_.separator);
}

std::string RowWriter::as_given(const InputRow& row, size_t column) const {
  if (column >= row.cells.size()) return "";
  if (form_.separator == kBar) return printable(row.written[column]);
  std::string digits = row.cells[column];
  if (form_.separator != ',') std::ranges::replace(digits, ',', '.');
  return read_decimal(digits) ? row.cells[column] : text(row.cells[column]);
}

std::string RowWriter::number(std::string digits) const {
  if (form_.has_decimal_commas()) std::ranges::replace(digits, '.', ',');
  return digits;
}

}  // namespace muster
