#include "compiler/compose/rosters.h"

#include <algorithm>
#include <set>

#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

bool is_name_or_id(const Name& heading) {
  return is_among(heading_key(heading.text), {"name", "id"});
}

syntax::Declaration read_line(const Name& kind, const Name& owner, const std::vector<Name>& header,
                              const std::vector<Name>& cells) {
  const Span whole = joined(cells.front().span, cells.back().span);
  if (cells.size() != header.size()) {
    throw Mistake(
        Code::TableShape, whole, "This line has {} cell{}, but the header has {}.{}", cells.size(),
        cells.size() == 1 ? "" : "s", header.size(),
        cells.size() > header.size() ? " A name with a comma in it needs quotation marks." : "");
  }
  syntax::Entity entity{kind, owner, {}, false};
  Name title;
  for (size_t column = 0; column < header.size(); ++column) {
    const Name& cell = cells[column];
    const bool is_id = header[column].text == "id";
    if (cell && (is_id || (header[column].text == "name" && !entity.has_id))) title = cell;
    entity.has_id |= is_id && cell;
    if (!is_id) {
      entity.bindings.push_back({header[column], syntax::cell(cell), cell.span});
    }
  }
  if (!title) throw Mistake(Code::TableShape, whole, "This line has no name.");
  if (entity.has_id && !is_word(title.text)) {
    throw Mistake(Code::BadValue, title.span, "An id is one word, which '{}' is not.", title.text);
  }
  return {title, whole, std::move(entity)};
}

void settle_name_column(std::vector<Name>& header, const Name& kind) {
  std::set<std::string> seen;
  for (Name& column : header) {
    if (!is_name_or_id(column)) continue;
    if (!seen.insert(heading_key(column.text)).second) {
      throw Mistake(Code::Duplicate, column.span, "There are two columns headed '{}'.",
                    column.text);
    }
    column.text = heading_key(column.text);
  }
  if (!seen.empty()) return;
  const auto by_kind =
      std::ranges::find_if(header, [&](const Name& column) { return names_kind(column, kind); });
  if (by_kind == header.end()) {
    throw Mistake(Code::TableShape, span_of(header),
                  "A roster needs a column headed 'name', 'id' or '{}'.", kind.text);
  }
  by_kind->text = "name";
}

/// "1st Brigade total" and "CORE UNITS" are probably no units, but they could be.
void warn_if_no_entity(const syntax::Declaration& line, const std::vector<Name>& next,
                       const std::vector<Name>& cells, Diagnostics& diagnostics) {
  const auto& entity = std::get<syntax::Entity>(line.body);
  if (entity.has_id) return;
  const std::string words = "_" + heading_key(line.name.text) + "_";
  const bool is_sum = words == "_sum_" || words.find("total_") != std::string::npos ||
                      words.find("_totals_") != std::string::npos;
  const auto filled = [](const std::vector<Name>& row) {
    return std::ranges::count_if(row, &Name::operator bool);
  };
  const auto is_small = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  const bool is_loud = line.name.text.size() > 3 &&
                       std::ranges::none_of(line.name.text, is_small) &&
                       lower_case(line.name.text) != line.name.text;
  const bool is_heading =
      filled(cells) == 1 && filled(next) > 1 && (is_loud || line.name.text.ends_with(':'));
  if (!is_sum && !is_heading) return;
  diagnostics.warn(Code::Ambiguous, line.name.span,
                   fmt::format("This looks like {}, but is read as a line of the roster. Take it "
                               "out, or give it an id if it is one.",
                               is_sum ? "a total" : "a heading"));
}

bool is_total(const std::vector<Name>& header, const std::vector<Name>& cells) {
  const auto cell_under = [&](std::string_view heading) {
    const size_t column = std::ranges::find(header, heading, &Name::text) - header.begin();
    return column < std::min(header.size(), cells.size()) ? cells[column].text : "";
  };
  const auto is_label = [](const std::string& text) {
    return is_among(heading_key(text), {"total", "totals", "subtotal", "sub_total", "grand_total",
                                        "total_points", "army_total"});
  };
  const auto first = std::ranges::find_if(cells, &Name::operator bool);
  if (!cell_under("id").empty()) return false;
  return is_label(cell_under("name").empty() && first != cells.end() ? first->text
                                                                     : cell_under("name"));
}

}  // namespace

bool names_kind(const Name& heading, const Name& kind) {
  const std::string written = spelling_key(heading.text);
  const std::string noun = spelling_key(kind.text);
  const bool is_plural_of_y =
      noun.ends_with('y') && written == noun.substr(0, noun.size() - 1) + "ies";
  return is_plural_of_y || (written.starts_with(noun) &&
                            is_among(written.substr(noun.size()), {"", "s", "es", "name"}));
}

int merit_as_header(const std::vector<Name>& row, const Name& kind) {
  if (std::ranges::any_of(row, is_name_or_id)) return 2;
  // On its own, the name of the kind is as likely to be a title.
  const auto is_kind = [&](const Name& cell) { return names_kind(cell, kind); };
  return std::ranges::any_of(row, is_kind) && std::ranges::count_if(row, &Name::operator bool) > 1
             ? 1
             : 0;
}

std::vector<syntax::Declaration> roster_lines(const Name& kind, const Name& owner, Grid grid,
                                              Diagnostics& diagnostics) {
  if (grid.size() > 1 && is_empty_row(grid.front())) grid.erase(grid.begin());
  if (grid.empty()) return {};
  std::vector<Name>& header = grid.front();
  settle_name_column(header, kind);
  std::vector<syntax::Declaration> lines;
  for (size_t row = 1; row < grid.size(); ++row) {
    if (is_total(header, grid[row])) {
      diagnostics.warn(
          Code::PassedOver, span_of(grid[row]),
          fmt::format(
              "This line is taken for a total, and passed over. If it is a {}, give it an id.",
              kind.text));
    } else {
      diagnostics.attempt([&] {
        lines.push_back(read_line(kind, owner, header, grid[row]));
        warn_if_no_entity(lines.back(), row + 1 < grid.size() ? grid[row + 1] : grid[row],
                          grid[row], diagnostics);
      });
    }
  }
  return lines;
}

}  // namespace muster
