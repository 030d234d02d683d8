// Works out the types of a table's keys and results from their cells.
#include <algorithm>

#include "compiler/check/slips.h"
#include "compiler/check/table.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

using syntax::Name;

bool is_none(const Name& cell) { return is_blank(cell) || cell.text == "none"; }

/// A cell in braces, or one that starts with dice, such as `d6+1`.
std::optional<Span> formula_in(const Name& cell) {
  const std::string& text = cell.text;
  if (text.starts_with('{') && text.find('}') + 1 == text.size()) {
    return Span{cell.span.file, cell.span.begin + 1, cell.span.end - 1};
  }
  const size_t letter = text.find_first_not_of("0123456789");
  const bool is_dice = letter != std::string::npos &&
                       (text[letter] == 'd' || text[letter] == 'D') && is_digit(text[letter + 1]);
  return is_dice && std::ranges::count(text, ' ') <= 2 ? std::optional(cell.span) : std::nullopt;
}

/// The one type that takes in all of the values, or nothing if there is prose among them.
std::optional<Type> common_type(const std::vector<Name>& values, const Vocabulary& vocabulary) {
  std::optional<Type> sort;
  const Name* first = nullptr;
  std::vector<std::string> words;
  for (const Name& value : values) {
    if (read_literal(vocabulary, value)) continue;
    // Among numbers, a lone l or O would otherwise pass for a word such as `endless`.
    const auto is_literal = [&](const Name& other) {
      return read_literal(vocabulary, other).has_value();
    };
    if (auto slip = find_letter_for_digit(value); slip && std::ranges::any_of(values, is_literal))
      throw Mistake(*slip);
    if (!is_word(value.text)) return std::nullopt;
    if (std::ranges::count(words, value.text) == 0) words.push_back(value.text);
  }
  for (const Name& value : values) {
    const auto literal = read_literal(vocabulary, value);
    if (!literal) continue;
    const auto is_bare_distance = [](const Type& a, const Type& b) {
      return a.base == Type::Base::Number && b.base == Type::Base::Distance;
    };
    if (!sort || is_bare_distance(*sort, literal->type)) {
      sort = literal->type;
      first = &value;
    } else if (!vocabulary.same_sort(*sort, literal->type) &&
               !is_bare_distance(literal->type, *sort)) {
      throw Mistake(Code::WrongType, value.span, "'{}' is {}, but '{}' is {}.", value.text,
                    vocabulary.describe(literal->type), first->text, vocabulary.describe(*sort));
    }
  }
  if (sort && (words.empty() || sort->is_quantity())) {
    sort->words = words;
    return sort;
  }
  if (sort) return std::nullopt;
  const auto is_side = [&](const std::string& word) {
    return vocabulary.find_entity(ir::kSideKind, {word, {}}).has_value();
  };
  if (words.empty()) return Type{};
  return std::ranges::all_of(words, is_side) ? vocabulary.entity_type(ir::kSideKind)
                                             : Type::one_of(words);
}

}  // namespace

Type infer_key_type(const std::vector<Name>& headings, const TableContext& context) {
  std::vector<Name> values;
  for (const Name& heading : headings) {
    for (const Pattern::Term& term : Pattern(heading).terms) {
      for (const std::string& end : {term.low, term.high}) {
        if (end.empty() || end == "none") continue;
        values.push_back({end, heading.span});
        if (!common_type({values.back()}, *context.vocabulary)) {
          if (auto slip = find_slip(*context.vocabulary, values.back())) throw Mistake(*slip);
          throw Mistake(Code::BadValue, heading.span,
                        "'{}' is not a heading that can be looked up. It can be a word, a number, "
                        "or a range such as 2-3, 4+ or up to 30cm.",
                        heading.text);
        }
      }
    }
  }
  const auto type = common_type(values, *context.vocabulary);
  if (!type || type->base == Type::Base::None) {
    throw Mistake(
        Code::Incomplete, headings.front().span,
        "These headings do not show what the key is. Give it a type, as in 'by size: 1 to 4'.");
  }
  return *type;
}

Table::Column read_column(const std::string& name, const std::vector<Name>& cells,
                          const TableContext& context) {
  Table::Column column{name, {}, {}, {}};
  std::vector<Name> values;
  for (const Name& cell : cells) {
    const auto formula = formula_in(cell);
    column.formulas.push_back(formula ? syntax::parse_expression(*context.sources, *formula)
                                      : syntax::Expr{});
    if (!formula && !is_none(cell)) values.push_back(cell);
  }
  column.type = common_type(values, *context.vocabulary).value_or(Type::text());
  const auto is_literal = [&](const Name& cell) {
    return read_literal(*context.vocabulary, cell).has_value();
  };
  if (column.type.base == Type::Base::Text &&
      std::ranges::count_if(values, is_literal) * 2 > std::ssize(values)) {
    const Name& odd = *std::ranges::find_if_not(values, is_literal);
    if (auto slip = find_slip(*context.vocabulary, odd)) throw Mistake(*slip);
    throw Mistake(Code::BadValue, odd.span,
                  "Most of this column is values, but '{}' cannot be read as one.", odd.text);
  }
  if (column.type.base == Type::Base::Distance) column.type.range.low = -ir::kNumberLimit;
  std::optional<int32_t> any_value;
  for (size_t at = 0; at < cells.size(); ++at) {
    const bool has_value = !column.formulas[at] && !is_none(cells[at]);
    column.values.push_back(
        has_value ? read_value(*context.vocabulary, cells[at], column.type, "This cell")
                  : ir::kNone);
    if (has_value) any_value = column.values.back();
  }
  // A formula's place is filled with a value that does not widen the column's range.
  for (size_t at = 0; at < cells.size(); ++at) {
    if (column.formulas[at]) column.values[at] = any_value.value_or(ir::kNone);
  }
  return column;
}

}  // namespace muster
