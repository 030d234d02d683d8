#include "compiler/check/table_layout.h"

#include <algorithm>

#include "compiler/check/cells.h"
#include "compiler/check/odds_headings.h"
#include "compiler/grid/headings.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

std::vector<Name> past_the_first(const std::vector<Name>& row) {
  return {row.begin() + 1, row.end()};
}

class LayoutFinder {
 public:
  LayoutFinder(const syntax::Table& table, const TableContext& context)
      : table_(&table), context_(&context), grid_(table.grid) {}

  TableLayout find() {
    bool rolls_come_first = false;
    if (table_->use == syntax::Table::Use::Rolling) {
      rolls_come_first = table_->keys.empty() ? settle_lone_rolls() : settle_rolls_and_key();
    } else if (table_->use != syntax::Table::Use::FirstMatch && table_->keys.size() == 1 &&
               has_key_on_top()) {
      grid_ = transposed(grid_);
    }
    return {std::move(grid_), rolls_come_first};
  }

 private:
  const std::string& corner() const { return grid_[0][0].text; }

  bool corner_names_rolls() const {
    const std::string heading = lower_case(corner());
    return is_among(heading, {"roll", "dice", "die"}) ||
           heading == lower_case(context_->sources->text(table_->dice.span));
  }

  bool are_rolls(const std::vector<Name>& cells) const {
    try {
      share_out_rolls(cells, *context_, {}, "");
      return true;
    } catch (const Mistake&) {
      return false;
    }
  }

  bool has_row_of_rolls() const {
    return std::any_of(grid_.begin() + 1, grid_.end(),
                       [&](const auto& row) { return are_rolls(past_the_first(row)); });
  }

  bool is_mostly_ranges() const {
    size_t ranges = 0;
    for (size_t row = 1; row < grid_.size(); ++row) {
      ranges += std::count_if(grid_[row].begin() + 1, grid_[row].end(), [](const Name& cell) {
        return looks_like_rolls(cell.text) && !is_digits(cell.text) &&
               cell.text.find('/') == std::string::npos;
      });
    }
    return ranges * 3 > (grid_.size() - 1) * (grid_.front().size() - 1);
  }

  bool settle_lone_rolls() {
    const bool has_rolls_on_top = looks_like_rolls(grid_[0][1].text);
    if (grid_.size() == 2 && !corner_names_rolls()) {
      if (are_rolls(grid_[1])) return false;
      if (are_rolls(grid_[0])) {
        std::swap(grid_[0], grid_[1]);
        return false;
      }
      if (!looks_like_roll_heading(corner()) && !are_rolls(past_the_first(grid_[0])) &&
          !are_rolls({grid_[1][0]}))
        return false;
    }
    if (has_rolls_on_top &&
        (!looks_like_rolls(grid_[1][0].text) || are_rolls(past_the_first(grid_[0])))) {
      grid_ = transposed(grid_);
      return true;
    }
    if (corner_names_rolls() || looks_like_roll_heading(corner())) return true;
    const auto heading = std::ranges::find_if(grid_[0], looks_like_roll_heading, &Name::text);
    const ptrdiff_t column = heading - grid_[0].begin();
    if (heading != grid_[0].end() && looks_like_rolls(grid_[1][column].text)) {
      for (std::vector<Name>& row : grid_)
        std::rotate(row.begin(), row.begin() + column, row.begin() + column + 1);
      return true;
    }
    if (has_row_of_rolls() || !looks_like_rolls(grid_[1][0].text)) {
      throw Mistake(
          Code::TableShape, grid_[0][0].span,
          "Put the rolls in this column under 'roll', or give the table a key with 'by'.");
    }
    return true;
  }

  bool settle_rolls_and_key() {
    if (corner_names_rolls()) return true;
    if (has_row_of_rolls()) return false;
    const std::string& key = table_->keys.front().name.text;
    const bool names_key = heading_key(corner()) == heading_key(key);
    const bool names_rolls = !names_key && looks_like_roll_heading(corner());
    const bool may_be_results = !is_mostly_ranges();
    const bool fit_the_side = !names_key && (names_rolls || may_be_results) &&
                              are_rolls(past_the_first(transposed(grid_).front()));
    const bool fit_the_top = may_be_results && are_rolls(past_the_first(grid_[0]));
    bool are_on_top = fit_the_top;
    if (fit_the_side && fit_the_top) {
      if (!names_rolls) {
        throw Mistake(
            Code::Ambiguous, grid_[0][0].span,
            "The rolls could run down the side or across the top. Head this column 'roll' or '{}'.",
            key);
      }
      // A corner such as "Guns \ Roll" names the side and then the top.
      const size_t divide = corner().find_first_of("\\/");
      are_on_top =
          divide != std::string::npos && !looks_like_roll_heading(corner().substr(0, divide));
    }
    if (are_on_top) grid_ = transposed(grid_);
    return fit_the_side || fit_the_top || names_rolls;
  }

  /// A heading such as "Hits on 2d6" has a digit in it too, but is no value of a key.
  bool has_key_on_top() const {
    const syntax::Parameter& key = table_->keys.front();
    const Name& first = grid_[0][1];
    if (is_word(first.text) || std::ranges::none_of(first.text, is_digit)) return false;
    if (are_odds(past_the_first(grid_[0]))) return true;
    const Name heading = without_key(first, key.name.text);
    try {
      const Type type =
          key.type ? context_->resolve(key.type) : infer_key_type({heading}, *context_);
      Pattern(heading).values(*context_->vocabulary, type);
      return key.type || std::ranges::all_of(type.words, is_word);
    } catch (const Mistake&) {
      // With a slip in it, the heading is better explained as a value than passed for a name.
      return looks_like_rolls(heading.text);
    }
  }

  const syntax::Table* table_;
  const TableContext* context_;
  Grid grid_;
};

}  // namespace

TableLayout find_layout(const syntax::Table& table, const TableContext& context) {
  return LayoutFinder(table, context).find();
}

Name with_top_roll_in_full(Name cell, int32_t top) {
  const size_t start = cell.text.find_last_not_of("0123456789") + 1;
  const std::string last_number = cell.text.substr(start);
  const bool ends_range = start > 1 && is_digit(cell.text.front()) && cell.text.front() != '0' &&
                          cell.text[start - 1] == '-';
  if ((top == 100 && last_number == "00") || (top == 10 && last_number == "0" && ends_range))
    cell.text.insert(start, "1");
  return cell;
}

Partition share_out_rolls(std::vector<Name> cells, const TableContext& context, Span where,
                          std::string_view holder) {
  const ir::Range totals{context.totals.front().low, context.totals.back().high};
  for (Name& cell : cells) cell = with_top_roll_in_full(cell, totals.high);
  Partition partition(*context.vocabulary, cells, Type::number(), "a roll of ");
  if (totals.low == 1 && !partition.rest() && partition.extent() == ir::Range{0, totals.high - 1}) {
    throw Mistake(
        Code::Gap, where,
        "Nothing in {0} covers a roll of {1}, and a roll of 0 cannot come up. If your dice are "
        "read from 0, declare one, as in 'dice from_zero = 0 to {2}', and roll that.",
        holder, totals.high, totals.high - 1);
  }
  partition.demand_covers(context.totals, where, holder);
  return partition;
}

Name without_key(Name heading, const std::string& key) {
  if (lower_case(heading.text).starts_with(lower_case(key) + " "))
    heading.text.erase(0, key.size() + 1);
  if (heading.text.starts_with('#')) heading.text.erase(0, 1);
  return heading;
}

}  // namespace muster
