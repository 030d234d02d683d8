#include "compiler/compose/cell_names.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "compiler/compose/part_names.h"
#include "compiler/compose/table_edits.h"
#include "compiler/grid/headings.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

/// The same for a heading as it is printed and as a keyboard has it.
std::string as_keyed(std::string_view text) {
  std::string key = loosely(text);
  std::erase(key, '_');
  using Sign = std::pair<std::string_view, std::string_view>;
  for (const auto& [printed, typed] :
       {Sign("\u2013", "-"), Sign("\u2014", "-"), Sign("\u2212", "-"), Sign("\u2264", "<="),
        Sign("\u2265", ">=")}) {
    for (size_t at = key.find(printed); at != std::string::npos; at = key.find(printed, at))
      key.replace(at, printed.size(), typed);
  }
  return key;
}

/// The first cells of a table's rows, or those of its columns. Both start with the corner.
class Axis {
 public:
  /// A heading can be typed after any of the words, as in "turn 3".
  Axis(std::string noun, std::vector<Name> headings, std::vector<std::string> words)
      : noun_(std::move(noun)), headings_(std::move(headings)), words_(std::move(words)) {
    words_.push_back(noun_);
  }

  /// Throws `Mistake` if several fit.
  std::optional<size_t> find(const Name& name) const {
    if (!name) return std::nullopt;
    const std::string bare = without_word(name.text);
    const std::array<std::function<bool(const std::string&)>, 4> tests{
        [&](const std::string& text) { return text == name.text; },
        [&](const std::string& text) { return as_keyed(text) == as_keyed(name.text); },
        [&](const std::string& text) { return as_keyed(without_word(text)) == as_keyed(bare); },
        [&](const std::string& text) { return is_word(bare) && heading_key(text) == bare; }};
    for (const auto& fits : tests) {
      const auto first = std::ranges::find_if(headings_, fits, &Name::text);
      if (first == headings_.end()) continue;
      if (std::ranges::count_if(headings_, fits, &Name::text) == 1)
        return first - headings_.begin();
      throw Mistake(Code::Ambiguous, name.span,
                    "More than one {0} has '{1}'. Name it by its number under the header, as in "
                    "'{0} no. {2}'.",
                    noun_, name.text, first - headings_.begin());
    }
    return by_number(bare);
  }

  bool is_named_in(const Name& name) const {
    return lower_case(name.text).starts_with(noun_ + " ");
  }

  /// What tells this one from the rest.
  std::string name_of(size_t at) const {
    const std::string& text = headings_[at].text;
    const bool is_alone = !text.empty() && std::ranges::count(headings_, text, &Name::text) == 1;
    return is_alone ? text : fmt::format("no. {}", at);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (size_t at = 1; at < headings_.size(); ++at) all.push_back("'" + name_of(at) + "'");
    return all;
  }

  Mistake lacks(const std::string& table, const Name& name) const {
    std::vector<std::string> texts(headings_.size());
    std::ranges::transform(headings_, texts.begin(), &Name::text);
    // One number is as near a spelling as any other.
    std::string hint = has_digit(name.text) ? "" : suggestion(name.text, texts);
    if (hint.empty()) hint = fmt::format(" It has {}.", listed(names(), "and"));
    return {Code::UnknownName, name.span, "{} has no {} '{}'.{}", table, noun_, name.text, hint};
  }

 private:
  std::string without_word(const std::string& text) const {
    for (const std::string& word : words_) {
      if (word.empty() || !lower_case(text).starts_with(lower_case(word) + " ")) continue;
      const std::string_view rest = trimmed(std::string_view(text).substr(word.size()));
      return std::string(unquoted(rest.substr(rest.starts_with('#') ? 1 : 0)));
    }
    return text;
  }

  std::optional<size_t> by_number(std::string_view text) const {
    constexpr size_t kMostDigits = 6;
    const std::string_view digits = text.starts_with("no.") ? trimmed(text.substr(3)) : "";
    if (!is_digits(digits) || digits.size() > kMostDigits) return std::nullopt;
    const size_t number = std::stoul(std::string(digits));
    return number < headings_.size() ? std::optional(number) : std::nullopt;
  }

  std::string noun_;
  std::vector<Name> headings_;
  std::vector<std::string> words_;
};

std::vector<Name> column_of(const Grid& grid, size_t column) {
  std::vector<Name> cells(grid.size());
  std::ranges::transform(grid, cells.begin(), [&](const auto& row) { return row[column]; });
  return cells;
}

class CellFinder {
 public:
  using Place = std::pair<size_t, size_t>;

  CellFinder(const Sources& sources, const syntax::Declaration& table, Span place)
      : sources_(&sources),
        name_(table.name.text),
        table_(table.as<syntax::Table>()),
        grid_(&table_->grid),
        place_(place),
        rows_("row", column_of(*grid_, 0), words_for(true)),
        columns_("column", grid_->front(), words_for(false)) {}

  Place find() const {
    std::string_view text = sources_->text(place_);
    const bool has_brackets = !text.empty() && text.front() != '.';
    if (!text.empty()) text.remove_prefix(1);
    const bool is_closed = has_brackets && (text.ends_with(']') || text.ends_with(')'));
    const std::string_view inside = text.substr(0, text.size() - (is_closed ? 1 : 0));
    const std::vector<std::pair<Name, Name>> splits = ways_to_split(text, inside, has_brackets);
    if (!piece(inside)) throw needs_more("Say which cell", 1, grid_->front().size() - 1);

    for (const auto& [first, second] : splits) {
      if (const auto found = crossing(rows_.find(first), second)) return *found;
    }
    if (const auto found = named_alone(piece(inside))) return *found;
    for (const auto& [first, second] : splits) {
      if (const auto found = crossing(rows_.find(second), first)) return *found;
      if (const auto found = crossing(row_with_result(first), second)) return *found;
    }
    throw refusal(piece(inside), splits);
  }

 private:
  std::vector<std::string> words_for(bool rows) const {
    const std::vector<syntax::Parameter>& keys = table_->keys;
    if (keys.size() == 2) return {keys[rows ? 0 : 1].name.text};
    return {grid_->front().front().text, keys.empty() ? "" : keys.front().name.text};
  }

  Name piece(std::string_view view) const {
    return {plain_cell(unquoted(trimmed(view))), sources_->span_of(place_, trimmed(view))};
  }

  /// A heading can have a comma or a point in it, so each of them is tried as the divide.
  std::vector<std::pair<Name, Name>> ways_to_split(std::string_view text, std::string_view inside,
                                                   bool has_brackets) const {
    constexpr size_t kMostWays = 32;
    std::vector<std::pair<Name, Name>> ways;
    const auto split_at = [&](std::string_view whole, std::string_view divide) {
      for (size_t at = whole.find(divide); at != std::string_view::npos && ways.size() < kMostWays;
           at = whole.find(divide, at + 1))
        ways.emplace_back(piece(whole.substr(0, at)), piece(whole.substr(at + divide.size())));
    };
    if (!has_brackets) split_at(text, ".");
    for (const std::string_view divide : {"].", ")."}) split_at(text, divide);
    for (const std::string_view divide : {"][", ")(", ","}) split_at(inside, divide);
    return ways;
  }

  std::optional<Place> crossing(std::optional<size_t> row, const Name& column_name) const {
    const std::optional<size_t> column = row ? columns_.find(column_name) : std::nullopt;
    return row && column ? std::optional(Place{*row, *column}) : std::nullopt;
  }

  /// A row of rolls is as well known by its result as by its heading.
  std::optional<size_t> row_with_result(const Name& name) const {
    if (!is_word(heading_key(name.text))) return std::nullopt;
    for (size_t column = 1; column < grid_->front().size(); ++column) {
      const auto row = Axis("row", column_of(*grid_, column), {}).find(name);
      if (row > 0U) return row;
    }
    return std::nullopt;
  }

  /// A table with no key can have its rolls in any column. Otherwise a row's band heads it.
  size_t column_of_bands() const {
    const std::vector<Name>& header = grid_->front();
    const auto rolls = std::ranges::find_if(header, looks_like_roll_heading, &Name::text);
    const bool may_be_any = table_->use == syntax::Table::Use::Rolling && table_->keys.empty();
    return may_be_any && rolls != header.end() ? rolls - header.begin() : 0;
  }

  std::optional<Place> named_alone(const Name& name) const {
    const Grid& grid = *grid_;
    const std::optional<size_t> row = rows_.find(name);
    const std::optional<size_t> column = columns_.find(name);
    if (row && rows_.is_named_in(name)) return Place{*row, 0};
    if (column && columns_.is_named_in(name)) return Place{0, *column};
    if (column && grid.size() == 2) return Place{1, *column};
    if (row.value_or(0) > 0 && grid.front().size() == 2) return Place{row.value_or(0), 1};
    if (row && column && row != 0U)
      throw needs_more("This is both a row and a column", *row, *column);
    if (row && has_digit(name.text)) return Place{*row, 0};
    if (row && !column && column_of_bands() > 0) return Place{*row, column_of_bands()};
    if (column && has_digit(name.text)) return Place{0, *column};
    if (row.value_or(0) > 0) throw needs_more("Name a column too", row.value_or(0), 1);
    if (column) throw needs_more("Name a row too", 1, *column);
    if (grid.size() == 2 && is_word(heading_key(name.text))) {
      if (const auto over = Axis("column", grid[1], {}).find(name)) return Place{0, *over};
    }
    const std::optional<size_t> beside = row_with_result(name);
    return beside ? std::optional(Place{*beside, column_of_bands()}) : std::nullopt;
  }

  Mistake needs_more(std::string_view words, size_t row, size_t column) const {
    return {Code::Incomplete,
            place_,
            "{}. A cell is named like {}. The rows are {}, and the columns {}.",
            words,
            cell_label(name_, *grid_, row, column),
            listed(rows_.names(), "and"),
            listed(columns_.names(), "and")};
  }

  Mistake refusal(const Name& whole, const std::vector<std::pair<Name, Name>>& splits) const {
    for (const auto& [first, second] : splits) {
      if (rows_.find(first)) return columns_.lacks(name_, second);
      if (columns_.find(second)) return rows_.lacks(name_, first);
      if (columns_.find(first)) return rows_.lacks(name_, second);
    }
    if (!splits.empty()) return rows_.lacks(name_, splits.front().first);
    return (grid_->size() == 2 || columns_.is_named_in(whole) ? columns_ : rows_)
        .lacks(name_, whole);
  }

  const Sources* sources_;
  std::string name_;
  const syntax::Table* table_;
  const Grid* grid_;
  Span place_;
  Axis rows_;
  Axis columns_;
};

std::string first_line_of(const Sources& sources, const syntax::Declaration& declaration) {
  using Use = syntax::Table::Use;
  const auto& table = *declaration.as<syntax::Table>();
  const auto list_of = [&](const std::vector<syntax::Parameter>& parameters,
                           std::string_view lead) {
    std::string text;
    for (const syntax::Parameter& each : parameters) {
      text += fmt::format("{}{}{}{}", text.empty() ? lead : " and ", each.name.text,
                          each.name && each.type ? ": " : "",
                          each.type ? text_after_renaming(sources, each.type.span) : "");
    }
    return text;
  };
  std::string line = declaration.name.text + list_of(table.keys, " by ");
  if (table.use == Use::FirstMatch) line += ", first match";
  if (table.dice) {
    line += (table.use == Use::Needing ? ", needing " : ", rolling ") +
            text_after_renaming(sources, table.dice.span);
  }
  return line + list_of(table.results, ", giving ");
}

}  // namespace

Part find_cell(const Sources& sources, const syntax::Declaration& table, Span place) {
  const Grid& grid = table.as<syntax::Table>()->grid;
  if (grid.size() < 2 || grid.front().size() < 2)
    throw Mistake(Code::TableShape, place, "{} has no cells to set.", table.name.text);
  const auto [row, column] = CellFinder(sources, table, place).find();
  return {.sort = Part::Sort::Cell,
          .label = cell_label(table.name.text, grid, row, column),
          .owner = table.name.text,
          .row = row,
          .column = column,
          .written = grid[row][column],
          .table_heading = first_line_of(sources, table)};
}

std::string cell_label(const std::string& table, const Grid& grid, size_t row, size_t column) {
  const std::string row_name = Axis("row", column_of(grid, 0), {}).name_of(row);
  const std::string column_name = Axis("column", grid.front(), {}).name_of(column);
  if (row == 0) return fmt::format("{}[column {}]", table, column_name);
  // With no key, one row of rolls has a cell in its first column too.
  if (grid.size() == 2 && grid[0][column]) return fmt::format("{}[{}]", table, column_name);
  if (column == 0) return fmt::format("{}[row {}]", table, row_name);
  if (grid.front().size() == 2) return fmt::format("{}[{}]", table, row_name);
  return fmt::format("{}[{}, {}]", table, row_name, column_name);
}

std::string text_after_renaming(const Sources& sources, Span span) {
  const Renames& renames = sources.renames(span);
  if (renames.empty()) return std::string(sources.text(span));
  std::string text;
  uint32_t copied = span.begin;
  for (const syntax::Piece& piece : syntax::find_pieces(sources, span)) {
    const auto found = renames.find(std::string(sources.text(piece.span)));
    if (found == renames.end()) continue;
    text.append(sources.text({span.file, copied, piece.span.begin})).append(found->second);
    copied = piece.span.end;
  }
  return text.append(sources.text({span.file, copied, span.end}));
}

}  // namespace muster
