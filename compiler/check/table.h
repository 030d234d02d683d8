#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/odds_headings.h"
#include "compiler/check/partition.h"

namespace muster {

/// A table, checked and brought to one form whichever way it was printed. Its keys choose a case.
/// A case gives a result directly or through a roll, and each column has a value for each result.
struct Table {
  struct Key {
    std::string name;
    Type type;
    std::vector<std::string> headings;
    /// Takes a value to the number of its heading.
    std::vector<ir::Bands::Band> bands;
    /// If the headings are odds. The type's words then start with those, in the same order.
    std::vector<OddsColumn> odds;
  };

  struct Case {
    /// Takes a roll to a result.
    std::vector<ir::Bands::Band> bands;
    /// The result, if the table gives it without a roll.
    int32_t without_roll = ir::kNone;
    /// For each result of this case, the rolls that give it as they were printed.
    std::vector<std::string> rolls;
  };

  struct Column {
    std::string name;
    Type type;
    std::vector<int32_t> values;
    /// For each result, the expression that stands in place of its value, if one does.
    std::vector<syntax::Expr> formulas;
    /// As they were typed, if no type was declared for them.
    std::vector<syntax::Name> cells;
  };

  /// A cell that holds rolls.
  struct Cell {
    syntax::Name written;
    std::vector<ir::Range> values;
    /// For `auto` and `otherwise`, the values are those that the other cells have.
    bool is_rest = false;
  };

  const syntax::Declaration* declaration = nullptr;
  std::vector<Cell> roll_cells;
  /// The headings that no value of their key's declared type reaches.
  std::vector<syntax::Name> idle_headings;
  /// The chance of each total of its own dice, where that is simple to work out.
  std::map<int32_t, double> totals;
  std::vector<Key> keys;
  /// Only for a table that is rolled on. The last key varies fastest.
  std::vector<Case> cases;
  /// Whether each case has results of its own, numbered after those of the case before.
  bool results_by_case = false;
  /// Only for a `first match` table. The condition of `otherwise` is absent.
  std::vector<syntax::Expr> conditions;
  std::vector<Column> columns;

  const syntax::Table& syntax() const { return *declaration->as<syntax::Table>(); }
  const std::string& name() const { return declaration->name.text; }
};

/// What checking a table needs from the rest of the compiler.
struct TableContext {
  const Sources* sources;
  Vocabulary* vocabulary;
  Diagnostics* diagnostics;
  std::function<Type(const syntax::Type&)> resolve;
  std::function<bool(const std::string&)> is_custom_die;
  /// The totals that the table's own dice can give.
  std::vector<ir::Range> totals;
};

/// Reports each gap and overlap, and then throws `Mistake` if there was any.
Table check_table(const syntax::Declaration& declaration, const TableContext& context);

/// Reads a column of results, whose type is the declared one or else whatever all of its cells are.
Table::Column read_column(const std::string& name, const std::vector<syntax::Name>& cells,
                          const std::optional<Type>& declared, const TableContext& context);

/// A column of no declared type as another, where each cell can be read so: 1300 as a time, say.
std::optional<Table::Column> column_as(const Table::Column& column, const Type& type,
                                       Vocabulary& vocabulary);

/// The type of a key that does not declare one, from its headings.
Type infer_key_type(const std::vector<syntax::Name>& headings, const TableContext& context);

}  // namespace muster
