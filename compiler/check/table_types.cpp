// Works out the types of a table's keys and results from their cells.
#include <algorithm>

#include "compiler/check/dice_cells.h"
#include "compiler/check/slips.h"
#include "compiler/check/table.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

using syntax::Name;

bool is_none(const Name& cell) { return is_blank(cell) || cell.text == "none"; }

/// Such as "Light woods" or "No effect", but not "about 3".
bool is_phrase(const Name& cell) { return std::ranges::none_of(cell.text, is_digit); }

bool is_one_word(const Name& cell) { return is_word(cell.text); }

bool is_word_or_phrase(const Name& cell) { return is_one_word(cell) || is_phrase(cell); }

/// The one type that takes in all of the values, or nothing if there is prose among them.
std::optional<Type> common_type(const std::vector<Name>& values, const Vocabulary& vocabulary,
                                bool (*can_be_word)(const Name&)) {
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
    if (!can_be_word(value)) return std::nullopt;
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
    if (sort->base == Type::Base::Number)
      sort->digits = std::max(sort->digits, literal->type.digits);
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

/// A time or a length of time, if each of the values is one in some spelling.
std::optional<Type> time_type(const std::vector<Name>& values, const Vocabulary& vocabulary) {
  for (const Type& type : {Type::time(), Type::duration()}) {
    if (std::ranges::all_of(values, [&](const Name& value) {
          return read_minutes(vocabulary, value, type.base).has_value();
        }))
      return type;
  }
  return std::nullopt;
}

Type infer_column_type(const std::vector<Name>& values, const Vocabulary& vocabulary) {
  if (const auto type = common_type(values, vocabulary, is_one_word)) return *type;
  const auto is_literal = [&](const Name& cell) {
    return read_literal(vocabulary, cell).has_value();
  };
  if (std::ranges::count_if(values, is_literal) * 2 <= std::ssize(values) || are_odds(values))
    return Type::text();
  if (const auto type = common_type(values, vocabulary, is_word_or_phrase)) return *type;
  if (const auto type = time_type(values, vocabulary)) return *type;
  const Name& odd = *std::ranges::find_if_not(values, is_literal);
  Mistake mistake =
      find_slip(vocabulary, odd)
          .value_or(Mistake(Code::BadValue, odd.span,
                            "Most of this column is values, but '{}' cannot be read as one.",
                            odd.text));
  mistake.diagnostic.message +=
      " To keep the cells as they are typed, end the table's first line with ', giving text'.";
  throw Mistake(mistake);
}

}  // namespace

Type infer_key_type(const std::vector<Name>& headings, const TableContext& context) {
  const Vocabulary& vocabulary = *context.vocabulary;
  std::vector<Name> values;
  for (const Name& heading : headings) {
    for (const Pattern::Term& term : Pattern(heading).terms) {
      for (const std::string& end : {term.low, term.high}) {
        if (!end.empty() && end != "none") values.push_back({end, heading.span});
      }
    }
  }
  const auto is_literal = [&](const Name& value) {
    return read_literal(vocabulary, value).has_value();
  };
  // Where no heading is a quantity, one such as "Tiger 2" is a name.
  bool (*can_be_word)(const Name&) = [](const Name& value) {
    return !is_digit(value.text.front());
  };
  if (std::ranges::any_of(values, is_literal)) can_be_word = is_word_or_phrase;
  const auto odd = std::ranges::find_if_not(
      values, [&](const Name& value) { return is_literal(value) || can_be_word(value); });
  if (odd != values.end()) {
    if (const auto type = time_type(values, vocabulary)) return *type;
    if (auto slip = find_slip(vocabulary, *odd)) throw Mistake(*slip);
    throw Mistake(Code::BadValue, odd->span,
                  "'{}' is not a heading that can be looked up. It can be words, a number, or a "
                  "range such as 2-3, 4+ or up to 30cm.",
                  context.sources->text(odd->span));
  }
  const auto type = common_type(values, vocabulary, can_be_word);
  if (!type || type->base == Type::Base::None) {
    throw Mistake(
        Code::Incomplete, headings.front().span,
        "These headings do not show what the key is. Give it a type, as in 'by size: 1 to 4'.");
  }
  return *type;
}

Table::Column read_column(const std::string& name, const std::vector<Name>& cells,
                          const std::optional<Type>& declared, const TableContext& context) {
  Table::Column column{name,
                       {},
                       {},
                       find_formulas(cells, declared, context),
                       declared ? std::vector<Name>{} : cells};
  std::vector<Name> values;
  for (size_t at = 0; at < cells.size(); ++at) {
    if (!column.formulas[at] && !is_none(cells[at])) values.push_back(cells[at]);
  }
  column.type = declared ? *declared : infer_column_type(values, *context.vocabulary);
  if (!declared && column.type.base == Type::Base::Distance)
    column.type.range.low = -ir::kNumberLimit;

  std::optional<int32_t> any_value;
  for (size_t at = 0; at < cells.size(); ++at) {
    const bool has_value = !column.formulas[at] && !is_none(cells[at]);
    column.values.push_back(has_value
                                ? read_value(*context.vocabulary, cells[at],
                                             column.type.or_none(declared.has_value()), "This cell")
                                : ir::kNone);
    if (has_value) any_value = column.values.back();
    if (has_value && column.type.base == Type::Base::Number)
      column.type.digits = std::max(column.type.digits, padded_width(cells[at].text));
  }
  // A formula's place is filled with a value that does not widen the column's range.
  for (size_t at = 0; at < cells.size(); ++at) {
    if (column.formulas[at]) column.values[at] = any_value.value_or(ir::kNone);
  }
  return column;
}

std::optional<Table::Column> column_as(const Table::Column& column, const Type& type,
                                       Vocabulary& vocabulary) {
  using Base = Type::Base;
  const Base own = column.type.base;
  // Reading 4+ as a number would drop its plus, and a number as a distance would guess its unit.
  const bool may_be = own == Base::Number ? type.base == Base::Text || type.base == Base::Time
                                          : (own == Base::Text || own == Base::Word) &&
                                                type.base != own && type.base != Base::Number &&
                                                type.base != Base::None && type.base < Base::Row;
  if (!may_be || column.cells.empty() ||
      std::ranges::any_of(column.formulas, &syntax::Expr::operator bool))
    return std::nullopt;
  Table::Column other{column.name, type, {}, column.formulas};
  if (type.is_quantity()) other.type.range = ir::Range::any_number();
  try {
    for (const Name& cell : column.cells) {
      other.values.push_back(is_none(cell)
                                 ? ir::kNone
                                 : read_value(vocabulary, cell, other.type.or_none(), "This cell"));
    }
  } catch (const Mistake&) {
    return std::nullopt;
  }
  return other;
}

}  // namespace muster
