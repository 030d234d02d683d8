#include "compiler/lower/values/table_uses.h"

#include <algorithm>

#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/lower/values/table_keys.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using Use = syntax::Table::Use;

Value first_match(Emitter& emitter, const Table& table, Span span) {
  ir::Builder& ir = emitter.ir;
  Value row = ir.constant(0);
  Value searching = ir.constant(1);
  for (int32_t at = 0; at < std::ssize(table.conditions); ++at) {
    row = ir.select(searching, ir.constant(at), row);
    const Expr& condition = table.conditions[at];
    const Value matches =
        condition ? emitter.guarded(searching, [&] { return lower_condition(emitter, condition); })
                  : ir.constant(1);
    searching = ir.apply(Op::And, {searching, ir.negate(matches)});
  }
  emitter.fail_if(searching, searching, span,
                  fmt::format("No row of the table {} matches. Give it a last row for 'otherwise'.",
                              table.name()));
  return row;
}

[[gnu::noinline]] Typed plain_cell(Emitter& emitter, const Table& table,
                                   const Table::Column& column, Value result) {
  bool counts_up = true;
  for (int32_t at = 0; at < std::ssize(column.values); ++at) counts_up &= column.values[at] == at;
  if (counts_up) return {column.type, result};
  const int32_t values =
      emitter.model.storage.column(table.name() + "." + column.name, column.values);
  return {column.type, emitter.ir.lookup(values, result)};
}

Typed read_cell(Emitter& emitter, const Table& table, const Table::Column& own, Value result,
                const Type* hint) {
  std::optional<Table::Column> retyped;
  if (hint != nullptr && hint->base != own.type.base) {
    emitter.model.effort.budget.spend_on_values(64 * std::ssize(own.cells),
                                                table.declaration->name.span);
    retyped = column_as(own, *hint, emitter.model.vocabulary);
  }
  const Table::Column& column = retyped ? *retyped : own;
  ir::Builder& ir = emitter.ir;
  Typed cell = plain_cell(emitter, table, column, result);
  const bool all_formulas = std::ranges::all_of(column.formulas, &Expr::operator bool);
  for (int32_t at = 0; at < std::ssize(column.formulas); ++at) {
    if (!column.formulas[at]) continue;
    const Value is_this = ir.equals(result, at);
    Typed computed;
    computed.value = emitter.guarded(is_this, [&] {
      const Expr& formula = column.formulas[at];
      const Typed inner = column.cells.empty()
                              ? lower_as(emitter, formula, column.type.or_none(), "This cell")
                              : lower(emitter, formula, &cell.type);
      computed.type = inner.type;
      return inner.value;
    });
    const auto [others, here] = unify(emitter, all_formulas && at == 0 ? computed : cell, computed,
                                      column.formulas[at].span);
    cell = {others.type, ir.select(is_this, here.value, others.value)};
  }
  cell.type.range.optional = ir.range(cell.value).may_be_none();
  return cell;
}

/// Rolls on one table, and gives the account of it.
class TableRoll {
 public:
  TableRoll(Emitter& emitter, const Table& table, const std::vector<Typed>& keys, const Expr& use)
      : emitter_(&emitter),
        table_(&table),
        keys_(&keys),
        use_(&use),
        case_(find_case(emitter, table, keys, use.span)) {}

  /// The number of the result within its case. `outside` is the scope where the roll is called for.
  Value roll(const Scope& outside) {
    ir::Builder& ir = emitter_->ir;
    std::vector<int32_t> fixed;
    std::ranges::transform(table_->cases, std::back_inserter(fixed), &Table::Case::without_roll);
    const Value unrolled =
        ir.lookup(emitter_->model.storage.column(table_->name() + " without a roll", fixed), case_);
    const Value needs_roll = ir.equals(unrolled, ir::kNone);
    const Value rolled = emitter_->guarded(needs_roll, [&] { return throw_dice(outside); });
    ir.when(ir.negate(needs_roll),
            [&] { explain(emitter_->account() << "no roll", emitter_->surely(unrolled)); });
    const Value result = ir.select(needs_roll, rolled, emitter_->surely(unrolled));
    return table_->results_by_case ? in_all_cases(result) : result;
  }

 private:
  Value in_all_cases(Value result) const {
    ir::Builder& ir = emitter_->ir;
    return ir.apply(
        Op::Add,
        {ir.apply(Op::Multiply,
                  {case_, ir.constant(static_cast<int32_t>(table_->cases.front().rolls.size()))}),
         result});
  }

  Value throw_dice(const Scope& outside) {
    Emitter& emitter = *emitter_;
    const auto* written = use_->as<form::RollOn>();
    const bool has_own = written != nullptr && written->dice;
    const bool has_modifier = written != nullptr && written->modifier;
    const Expr& dice = has_own ? written->dice : table_->syntax().dice;
    const Restore scope(emitter.scope, has_own ? outside : emitter.scope);
    const Restore expanding(emitter.expanding);
    if (has_own) emitter.expanding.pop_back();
    const bool is_plain = is_plain_dice(emitter, dice);
    Typed total =
        convert(emitter, is_plain ? lower_dice(emitter, dice, false) : lower(emitter, dice),
                Type::number(), dice.span, "A roll");
    Saying account = emitter.account() << (is_plain ? "rolls " : "reads ");
    describe_roll(emitter, account, is_plain ? total : Typed{total.type, total.value});
    if (has_modifier) {
      emitter.scope = outside;
      const Typed modifier = lower_number(emitter, written->modifier);
      total = {total.type,
               within_limit(emitter, emitter.ir.apply(Op::Add, {total.value, modifier.value}),
                            use_->span)};
      account << ", modified by " << modifier << " to " << total << ",";
    }

    ir::Bands bands{table_->name(), {}};
    std::ranges::transform(table_->cases, std::back_inserter(bands.rows), &Table::Case::bands);
    const Value found =
        emitter.ir.emit({.op = Op::Band,
                         .operands = {case_, total.value},
                         .subject = ir::append(emitter.model.program.bands, bands)});
    const bool is_modified = has_own || has_modifier;
    // The query that takes a host's own roll stands at the table's name.
    if (is_modified && use_->span != table_->declaration->name.span) warn_of_edges(total.value);
    emitter.fail_if(
        emitter.ir.equals(found, ir::kNone), total.value, use_->span, "A roll of ",
        emitter.model.vocabulary.format_of(total.type),
        fmt::format(
            " is off the table {}. To take in modified rolls, open its ends, as in '2-' and '12+'.",
            table_->name()));
    const Value result = emitter.surely(found);
    explain(account, result);
    return result;
  }

  /// Whether a score takes in the very end of the dice, but not a modified roll beyond that.
  bool overshoots(const ir::Bands& score, int32_t roll) const {
    if (table_->syntax().use != Use::Needing || table_->totals.empty()) return false;
    const int32_t natural =
        std::clamp(roll, table_->totals.begin()->first, table_->totals.rbegin()->first);
    return score.result(0, natural) == 1 && score.result(0, roll) == 0;
  }

  void warn_of_edges(Value total) const {
    Model& model = emitter_->model;
    model.tables.modified.insert(table_->declaration);
    // A definition on its own has wider ranges than any of its uses.
    if (emitter_->is_query) return;
    const ir::Range rolls = emitter_->ir.range(total);
    const ir::Range cases = emitter_->ir.range(case_);
    for (int32_t at = cases.low; at <= cases.high; ++at) {
      const ir::Bands bands{"", {table_->cases[at].bands}};
      for (const int32_t end : {rolls.low, rolls.high}) {
        if (table_->cases[at].without_roll != ir::kNone) continue;
        if (overshoots(bands, end)) {
          model.diagnostics.warn(
              Code::LeavesTable, use_->span,
              fmt::format("This roll can go past the score '{}' in the table {}, and would then "
                          "fail. Open that score, as in '{}'.",
                          table_->cases[at].rolls.back(), table_->name(),
                          end == rolls.low ? "2-" : "5+"));
          return;
        }
        if (bands.result(0, end) != ir::kNone) continue;
        const std::string reach =
            std::abs(end) > ir::kNumberLimit / 2 ? "has no limit" : fmt::format("can be {}", end);
        model.diagnostics.warn(
            Code::LeavesTable, use_->span,
            fmt::format("This roll {}, and so can leave the table {}. Open its {} end, as in '{}'.",
                        reach, table_->name(), end == rolls.low ? "lower" : "upper",
                        end == rolls.low ? "2-" : "12+"));
        return;
      }
    }
  }

  void explain(Saying account, Value result) const {
    account << " on " << table_->name();
    for (size_t at = 0; at < keys_->size(); ++at) {
      account << (at == 0 ? " for " : " and ") << table_->keys[at].name << " " << (*keys_)[at];
    }
    std::vector<std::string> readings;
    const Table::Column& column = table_->columns.front();
    for (const Table::Case& each : table_->cases) {
      for (size_t at = 0; at < each.rolls.size(); ++at) {
        const size_t cell = table_->results_by_case ? readings.size() : at;
        const std::string value =
            column.formulas[cell]
                ? std::string(emitter_->model.sources.text(column.formulas[cell].span))
                : emitter_->model.vocabulary.describe(Constant{column.type, column.values[cell]});
        const bool is_test = table_->syntax().use == Use::Needing;
        readings.push_back(
            is_test ? fmt::format("needs '{}', {}", each.rolls[at], at == 1 ? "passes" : "fails")
                    : fmt::format("{} is {}", each.rolls[at], value));
      }
    }
    account << ": ";
    emitter_->explain(
        account.add(in_all_cases(result), emitter_->model.vocabulary.format_of_labels(readings)),
        use_->span);
  }

  Emitter* emitter_;
  const Table* table_;
  const std::vector<Typed>* keys_;
  const Expr* use_;
  Value case_;
};

[[gnu::noinline]] Scope scope_of_keys(const Scope& outside, const Table& table,
                                      const std::vector<Typed>& keys) {
  Scope scope = outside.without_names();
  for (size_t at = 0; at < keys.size(); ++at) {
    scope = scope.with(
        {.name = table.keys[at].name,
         .typed = keys[at],
         .declared = at < table.syntax().keys.size() ? table.syntax().keys[at].name.span : Span{}});
  }
  return scope;
}

[[gnu::noinline]] Value find_result(Emitter& emitter, const Table& table,
                                    const std::vector<Typed>& keys, const Expr& use,
                                    const Scope& outside) {
  switch (table.syntax().use) {
    case Use::LookUp: return find_case(emitter, table, keys, use.span);
    case Use::FirstMatch: return first_match(emitter, table, use.span);
    default: return TableRoll(emitter, table, keys, use).roll(outside);
  }
}

}  // namespace

Typed consult(Emitter& emitter, int32_t id, const std::vector<Typed>& keys, const Expr& use,
              const Type* hint) {
  const Table& table = emitter.model.tables[id];
  const Scope outside = emitter.scope;
  const Expansion inside(emitter, *table.declaration, scope_of_keys(outside, table, keys),
                         use.span);

  const Value result = find_result(emitter, table, keys, use, outside);
  if (table.columns.size() == 1)
    return read_cell(emitter, table, table.columns.front(), result, hint);
  return {{Type::Base::Row,
           id,
           {},
           ir::Range::indices(static_cast<int32_t>(table.columns.front().values.size()))},
          result};
}

Typed score_needed(Emitter& emitter, const Table& table, const std::vector<Typed>& keys,
                   Span span) {
  std::vector<std::string> scores;
  std::vector<int32_t> cells;
  for (const Table::Case& each : table.cases) {
    const auto known = std::ranges::find(scores, each.rolls.back());
    cells.push_back(known == scores.end() ? ir::append(scores, each.rolls.back())
                                          : static_cast<int32_t>(known - scores.begin()));
  }
  return {Type::one_of(scores),
          emitter.ir.lookup(emitter.model.storage.column(table.name() + ".needs", cells),
                            find_case(emitter, table, keys, span))};
}

Typed lower_look_up(Emitter& emitter, const Expr& call, const Declaration& table,
                    const Type* hint) {
  if (table.as<syntax::Table>()->dice) {
    throw Mistake(Code::Arguments, call.span, "The table {0} is rolled on. Write 'roll on {0}'.",
                  call.name.text);
  }
  const int32_t id = emitter.model.tables.id_of(table);
  return consult(emitter, id, lower_keys(emitter, emitter.model.tables[id], call), call, hint);
}

Typed lower_roll_on(Emitter& emitter, const Expr& expr, const Type* hint) {
  Model& model = emitter.model;
  const Declaration* table = model.globals.find(expr.name);
  if (table == nullptr || table->as<syntax::Table>() == nullptr) {
    throw Mistake(Code::UnknownName, expr.name.span, "There is no table '{}'.{}", expr.name.text,
                  suggestion(expr.name.text, model.ruleset.names_of<syntax::Table>()));
  }
  if (!table->as<syntax::Table>()->dice) {
    throw Mistake(Code::Arguments, expr.span,
                  "The table {} has no dice. Look it up without 'roll on'.", expr.name.text);
  }
  const int32_t id = model.tables.id_of(*table);
  return consult(emitter, id, lower_keys(emitter, model.tables[id], expr), expr, hint);
}

Typed row_cell(Emitter& emitter, const Typed& row, const syntax::Name& column, const Type* hint) {
  const Table& table = emitter.model.tables[row.type.subject];
  const auto field_of = [](const Table::Column& each) { return heading_key(each.name); };
  auto found = column ? std::ranges::find(table.columns, column.text, &Table::Column::name)
                      : table.columns.begin();
  if (found == table.columns.end()) {
    found = std::ranges::find(table.columns, heading_key(column.text), field_of);
    if (std::ranges::count(found, table.columns.end(), heading_key(column.text), field_of) > 1) {
      throw Mistake(Code::Ambiguous, column.span,
                    "The table {} has several columns that '{}' could mean. Give them headings "
                    "that differ in their words.",
                    table.name(), column.text);
    }
  }
  if (found == table.columns.end()) {
    std::vector<std::string> names;
    std::ranges::transform(table.columns, std::back_inserter(names), field_of);
    throw Mistake(Code::UnknownName, column.span, "The table {} has {}, but no '{}'.", table.name(),
                  listed(names, "and"), column.text);
  }
  for (const syntax::Name& heading : table.syntax().grid.front()) {
    if (column && heading.text == found->name && column.span != table.declaration->name.span)
      emitter.model.references.note(column.span, heading.span);
  }
  const Expansion inside(emitter, *table.declaration, emitter.scope.without_names(), column.span);
  return read_cell(emitter, table, *found, row.value, hint);
}

}  // namespace muster
