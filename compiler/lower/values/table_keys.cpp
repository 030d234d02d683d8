#include "compiler/lower/values/table_keys.h"

#include <algorithm>
#include <span>

#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/odds.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// The first value, if the headings are consecutive values in order and so need no looking up.
std::optional<int32_t> first_in_run(const Table::Key& key) {
  const auto& bands = key.bands;
  if (bands.size() != key.headings.size() + 2 || bands.front().result != ir::kNone) {
    return std::nullopt;
  }
  for (int32_t at = 1; at < std::ssize(bands); ++at) {
    const int32_t heading = at + 1 == std::ssize(bands) ? ir::kNone : at - 1;
    if (bands[at].from != bands[1].from + at - 1 || bands[at].result != heading) {
      return std::nullopt;
    }
  }
  return bands[1].from;
}

Value find_heading(Emitter& emitter, const Table& table, const Table::Key& key, const Typed& value,
                   Span span) {
  ir::Builder& ir = emitter.ir;
  const std::string complaint =
      fmt::format("The table {} has nothing for {} ", table.name(), key.name);
  const int32_t format = emitter.model.vocabulary.format_of(key.type);
  if (const auto first = first_in_run(key)) {
    const ir::Range run{*first, *first + static_cast<int32_t>(key.headings.size()) - 1};
    return ir.apply(Op::Subtract, {emitter.check(value.value, run, span, complaint, format, "."),
                                   ir.constant(*first)});
  }
  const Value heading = band(emitter, table.name() + "." + key.name, key.bands, value.value);
  emitter.fail_if(ir.equals(heading, ir::kNone), value.value, span, complaint, format, ".");
  return emitter.surely(heading);
}

/// A value under the heading that is so many on from the key's own, in the order of their values.
Typed shifted_key(Emitter& emitter, const Table& table, const Table::Key& key, const Typed& value,
                  const Expr& shift) {
  ir::Builder& ir = emitter.ir;
  std::vector<int32_t> ranks(key.headings.size(), ir::kNone);
  std::vector<int32_t> samples;
  const ir::Range possible = key.type.storage();
  for (auto band = key.bands.begin(); band != key.bands.end(); ++band) {
    const int32_t last = band + 1 == key.bands.end() ? possible.high : band[1].from - 1;
    const int32_t sample = std::clamp(0, band->from, std::max(last, band->from));
    if (band->result == ir::kNone || ranks[band->result] != ir::kNone ||
        !possible.overlaps({band->from, last}))
      continue;
    ranks[band->result] = ir::append(samples, std::clamp(sample, possible.low, possible.high));
  }
  if (samples.empty()) {
    throw Mistake(Code::OutOfPlace, shift.span, "The table {} has no columns to shift along.",
                  table.name());
  }
  Storage& storage = emitter.model.storage;
  const std::string name = table.name() + "." + key.name;
  const Value rank =
      emitter.surely(ir.lookup(storage.column(name + " ranks", ranks),
                               find_heading(emitter, table, key, value, shift.span)));
  const Value moved =
      ir.apply(Op::Add, {rank, lower_as(emitter, shift, shift_type(), "A shift").value});
  const Value within =
      ir.apply(Op::Minimum, {ir.apply(Op::Maximum, {moved, ir.constant(0)}),
                             ir.constant(static_cast<int32_t>(samples.size()) - 1)});
  return {value.type, ir.select(ir.apply(Op::Equal, {within, rank}), value.value,
                                ir.lookup(storage.column(name + " samples", samples), within))};
}

Typed lower_key(Emitter& emitter, const Table& table, const Table::Key& key, const Expr& given) {
  const std::string what = fmt::format("The {} for {}", key.name, table.name());
  if (table.syntax().use == syntax::Table::Use::FirstMatch)
    return lower_as(emitter, given, key.type, what);
  if (!key.odds.empty()) {
    if (const auto odds = lower_if_odds(emitter, given))
      return column_for(emitter, table, key, *odds, given.span);
    if (given.is<form::Arithmetic, form::Number, form::Time>()) {
      throw Mistake(Code::WrongType, given.span,
                    "{} are written as two strengths, as in '7 against 3'.", what);
    }
  }
  if (given.is<form::Against>()) {
    throw Mistake(Code::WrongType, given.span,
                  "The headings of {} are not odds such as 1:2 and 3:1.", table.name());
  }
  if (const auto* shifted = given.as<form::Shifted>()) {
    const Typed own = lower_key(emitter, table, key, shifted->key);
    if (key.odds.empty()) return shifted_key(emitter, table, key, own, shifted->columns);
    return shifted_column(emitter, table, key, own,
                          lower_as(emitter, shifted->columns, shift_type(), "A shift").value,
                          given.span);
  }
  // Finding the row checks the value, and can say more about it than a conversion could.
  Type type = key.type;
  type.range = type.is_quantity() ? ir::Range::any_number().or_none() : type.range.or_none();
  return lower_as(emitter, given, type, what);
}

}  // namespace

std::vector<Typed> lower_keys(Emitter& emitter, const Table& table, const Expr& use) {
  const std::span<const Expr> given = arguments_of(use);
  if (given.size() != table.keys.size()) {
    std::vector<std::string> names;
    std::ranges::transform(table.keys, std::back_inserter(names), &Table::Key::name);
    if (names.empty()) {
      throw Mistake(Code::Arguments, use.name.span,
                    "The table {} is looked up by nothing, so it takes no brackets.", table.name());
    }
    throw Mistake(Code::Arguments, use.name.span, "The table {} needs {} in brackets.",
                  table.name(), listed(names, "and"));
  }
  std::vector<Typed> keys;
  keys.reserve(given.size());
  for (const Table::Key& key : table.keys)
    keys.push_back(lower_key(emitter, table, key, given[keys.size()]));
  return keys;
}

Value find_case(Emitter& emitter, const Table& table, const std::vector<Typed>& keys, Span span) {
  ir::Builder& ir = emitter.ir;
  Value number = ir.constant(0);
  for (size_t at = 0; at < keys.size(); ++at) {
    const Value before = ir.apply(
        Op::Multiply, {number, ir.constant(static_cast<int32_t>(table.keys[at].headings.size()))});
    number =
        ir.apply(Op::Add, {before, find_heading(emitter, table, table.keys[at], keys[at], span)});
  }
  return number;
}

}  // namespace muster
