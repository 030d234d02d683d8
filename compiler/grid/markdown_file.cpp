#include "compiler/grid/markdown_file.h"

#include <algorithm>
#include <map>

#include "compiler/grid/markdown.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

struct PrintedTable {
  std::string heading;
  std::vector<Row> rows;
};

std::vector<PrintedTable> tables_in(std::string_view document) {
  std::vector<PrintedTable> tables;
  std::string heading;
  bool follows_row = false;
  bool follows_table = false;
  for (std::string_view rest = document; !rest.empty();) {
    const std::string_view line = first_line(rest);
    rest.remove_prefix(line.size());
    const std::string_view words = trimmed(line.substr(0, line.find_first_of("\r\n")));
    const std::string_view next = first_line(rest);
    const bool has_bar = find_bar(words) != std::string_view::npos;
    const bool is_header = has_bar && !follows_row && find_bar(next) != std::string_view::npos &&
                           is_rule_line(first_row(next, kBar));
    const bool is_first_line = line.data() == document.data();
    // Rows with no header of their own go on with the table before, past any empty lines.
    const bool is_row =
        is_header || (has_bar && (follows_table || words.starts_with(kBar) || is_first_line));
    if (is_row && (is_header || !follows_table)) tables.push_back({heading, {}});
    if (is_row) tables.back().rows.push_back(first_row(line, kBar));
    if (!is_row && words.starts_with('#')) {
      heading = without_marks(
          trimmed(words.substr(std::min(words.find_first_not_of('#'), words.size()))));
    }
    follows_row = is_row;
    follows_table = is_row || (follows_table && words.empty());
  }
  return tables;
}

/// What follows the # in a link to each table.
std::vector<std::string> sections_of(const std::vector<PrintedTable>& tables) {
  std::map<std::string, int> namesakes;
  for (const PrintedTable& table : tables) ++namesakes[heading_key(table.heading)];
  std::vector<std::string> sections;
  for (const PrintedTable& table : tables) {
    const std::string key = heading_key(table.heading);
    sections.push_back(key.empty() || namesakes[key] > 1 ? std::to_string(sections.size() + 1)
                                                         : key);
    std::ranges::replace(sections.back(), '_', '-');
  }
  return sections;
}

}  // namespace

std::vector<Row> markdown_table(const Sources& sources, Span text, std::string_view document,
                                const Name& section) {
  std::vector<PrintedTable> tables = tables_in(document);
  if (tables.empty()) throw Mistake(Code::TableShape, text, "This file has no table.");
  if (!section && tables.size() == 1) return std::move(tables.front().rows);
  std::vector<std::string> sections = sections_of(tables);
  const std::string wanted = heading_key(section.text);
  for (size_t at = 0; at < tables.size(); ++at) {
    if (wanted == heading_key(sections[at]) || wanted == std::to_string(at + 1))
      return std::move(tables[at].rows);
  }
  for (std::string& each : sections) each.insert(0, "#");
  if (section) {
    throw Mistake(Code::UnknownName, section.span,
                  "'#{}' does not pick one table of {}. It can be {}.", section.text,
                  sources.name(text), listed(sections));
  }
  throw Mistake(Code::Ambiguous, section.span,
                "{} has {} tables. To say which, end its name with {}.", sources.name(text),
                tables.size(), listed(sections));
}

}  // namespace muster
