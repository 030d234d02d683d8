#include "compiler/check/dice_cells.h"

#include <algorithm>

#include "compiler/check/cells.h"
#include "compiler/grid/headings.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/walk.h"

namespace muster {
namespace {

bool is_in_braces(const Name& cell) {
  return cell.text.starts_with('{') && cell.text.find('}') + 1 == cell.text.size();
}

bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }

/// Such as D2, which is a die in one book and two steps lost by the defender in another.
bool is_bare_die(const Name& cell) {
  return cell && !is_digit(cell.text.front()) && leading_dice(cell.text) == cell.text.size();
}

/// Such as A1 or Dr2. No die has one face, so D1 is among them.
bool is_numbered_code(const Name& cell) {
  const std::string& text = cell.text;
  if (is_bare_die(cell)) return is_among(text.substr(1), {"0", "1"});
  return text.size() <= 3 && is_word(text) && is_digit(text.back());
}

bool is_short_code(const Name& cell) {
  return cell && cell.text.size() <= 2 && std::ranges::all_of(cell.text, is_capital);
}

bool is_long(const Name& cell) { return std::ranges::count(cell.text, ' ') > 2; }

/// The cell as an expression, unless it is prose such as "2d6 wagons".
syntax::Expr read_dice_cell(const Name& cell, const TableContext& context) {
  syntax::Expr dice;
  try {
    dice = syntax::parse_expression(*context.sources, cell.span);
  } catch (const Mistake&) {
    return {};
  }

  bool is_prose = false;
  visit_expressions(dice, [&](const syntax::Expr& part) {
    const std::string& word = part.name.text;
    const bool is_unit = context.vocabulary->units.find(word) || minutes_in_any(word) ||
                         is_among(word, {"turn", "turns", "round", "rounds"});
    if (part.is<form::Quantity>())
      is_prose |= !is_unit && leading_dice(word) == 0 && !context.is_custom_die(word);
    is_prose |= part.is<form::Of, form::Selection, form::Explode>() ||
                (is_long(cell) && !part.is<form::Dice, form::Number, form::Arithmetic>());
  });
  return is_prose ? syntax::Expr{} : dice;
}

class ColumnOfDice {
 public:
  ColumnOfDice(const std::vector<Name>& cells, const std::vector<syntax::Expr>& dice,
               const TableContext& context) {
    for (size_t at = 0; at < cells.size(); ++at) {
      const Name& cell = cells[at];
      if (is_blank(cell) || cell.text == "none") continue;
      const bool is_capital_die = is_bare_die(cell) && is_capital(cell.text.front());
      // A long sum is rolled only in a column that other cells show to be of numbers.
      const bool is_other = (!dice[at] || is_long(cell)) && !is_in_braces(cell);
      const bool is_value = is_other && read_literal(*context.vocabulary, cell);
      if (is_capital_die && doubtful_ == nullptr) doubtful_ = &cell;
      has_sums_ |= !is_other && !is_bare_die(cell);
      has_small_dice_ |= is_bare_die(cell) && !is_capital_die;
      has_values_ |= is_value;
      has_prose_ |= is_other && !dice[at] && !is_value && !is_word(cell.text);
      has_long_sums_ |= is_other && dice[at];
      has_short_dice_ |= !is_other;
      has_small_code_ |= is_numbered_code(cell) && !is_capital(cell.text.front());
      has_numbered_code_ |= is_numbered_code(cell);
      has_short_code_ |= is_short_code(cell);
      others_ += is_other ? 1 : 0;
      values_ += is_value ? 1 : 0;
    }
  }

  bool is_of_words() const {
    if ((has_prose_ || (has_long_sums_ && !has_short_dice_)) && values_ * 2 <= others_) return true;
    if (has_sums_ || has_long_sums_) return false;
    return has_small_dice_ ? has_small_code_
                           : has_numbered_code_ || (has_short_code_ && !has_values_);
  }

  /// A cell that is taken for dice with nothing to show that it is, or null.
  const Name* doubtful() const {
    const bool are_surely_dice = has_sums_ || has_small_dice_ || (has_values_ && !has_short_code_);
    return are_surely_dice && !has_numbered_code_ ? nullptr : doubtful_;
  }

 private:
  const Name* doubtful_ = nullptr;
  bool has_sums_ = false;
  bool has_long_sums_ = false;
  bool has_short_dice_ = false;
  bool has_small_dice_ = false;
  bool has_values_ = false;
  bool has_prose_ = false;
  bool has_numbered_code_ = false;
  bool has_small_code_ = false;
  bool has_short_code_ = false;
  size_t others_ = 0;
  size_t values_ = 0;
};

}  // namespace

std::vector<syntax::Expr> find_formulas(const std::vector<Name>& cells,
                                        const std::optional<Type>& declared,
                                        const TableContext& context) {
  std::vector<syntax::Expr> formulas(cells.size());
  for (size_t at = 0; at < cells.size(); ++at) {
    const bool may_be_dice =
        !declared || (declared->is_quantity() && !declared->find_word(cells[at].text));
    if (may_be_dice && leading_dice(cells[at].text) > 0)
      formulas[at] = read_dice_cell(cells[at], context);
  }
  if (!declared && std::ranges::any_of(formulas, &syntax::Expr::operator bool)) {
    const ColumnOfDice column(cells, formulas, context);
    if (column.is_of_words()) {
      formulas.assign(cells.size(), {});
    } else if (const Name* cell = column.doubtful()) {
      context.diagnostics->warn(
          Code::Ambiguous, cell->span,
          fmt::format("'{}' is rolled as a die. If it is one, write '{}'. If it is the name of a "
                      "result, end the table's first line with ', giving text'.",
                      cell->text, lower_case(cell->text)));
    }
  }
  for (size_t at = 0; at < cells.size(); ++at) {
    const Span span = cells[at].span;
    if (is_in_braces(cells[at])) {
      formulas[at] =
          syntax::parse_expression(*context.sources, {span.file, span.begin + 1, span.end - 1});
    }
  }
  return formulas;
}

}  // namespace muster
