#include "compiler/check/table.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/check/table_layout.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

using syntax::Grid;
using syntax::Name;
using Use = syntax::Table::Use;

class TableChecker {
 public:
  TableChecker(const syntax::Declaration& declaration, const TableContext& context)
      : context_(&context),
        written_(declaration.as<syntax::Table>()),
        grid_(written_->grid),
        table_{&declaration} {}

  Table check() {
    if (grid_.size() < 2 || grid_.front().size() < 2) {
      throw Mistake(Code::TableShape, span_of(grid_.front()),
                    "A table needs a header and a row, and two columns.");
    }
    const size_t keys = written_->keys.size();
    if (keys == 0 && written_->use != Use::Rolling && written_->use != Use::FirstMatch) {
      throw Mistake(Code::TableShape, table_.declaration->name.span,
                    "Say what this table is looked up by, as in 'table {} by size', or what is "
                    "rolled on it, with ', rolling d6'.",
                    table_.name());
    }
    TableLayout layout = find_layout(*written_, *context_);
    grid_ = std::move(layout.grid);
    switch (written_->use) {
      case Use::LookUp: check_look_up(); break;
      case Use::Needing: check_needing(); break;
      case Use::Rolling: check_rolling(layout.rolls_come_first); break;
      case Use::FirstMatch: check_first_match(); break;
    }
    if (!sound_) throw Mistake::already_reported();
    for (const syntax::Parameter& result : written_->results) {
      if (typed_results_.contains(&result)) continue;
      if (written_->use == Use::Needing) {
        throw Mistake(Code::OutOfPlace, result.type.span,
                      "A table of scores always gives yes or no.");
      }
      std::vector<std::string> names;
      names.reserve(table_.columns.size());
      for (const Table::Column& each : table_.columns) names.push_back(heading_key(each.name));
      throw Mistake(
          Code::UnknownName, result.type.span,
          "Say which column has this type, once for each, as in 'giving {}: text'. It can be {}.",
          names.front(), listed(names));
    }
    return std::move(table_);
  }

 private:
  std::vector<Name> row(size_t number) const {
    return {grid_[number].begin() + 1, grid_[number].end()};
  }

  std::vector<Name> column(size_t number) const {
    std::vector<Name> cells;
    for (size_t at = 1; at < grid_.size(); ++at) cells.push_back(grid_[at][number]);
    return cells;
  }

  static std::vector<Name> body_of(const Grid& grid) {
    std::vector<Name> cells;
    for (size_t at = 1; at < grid.size(); ++at) {
      cells.insert(cells.end(), grid[at].begin() + 1, grid[at].end());
    }
    return cells;
  }

  void attempt(const std::function<void()>& work) {
    sound_ &= context_->diagnostics->attempt(work);
  }

  static void add_odds(Table::Key& key, const std::vector<Name>& headings) {
    key.odds = read_odds(headings);
    key.bands = {{ir::kNone, ir::kNone}};
    std::vector<std::string> words;
    for (const OddsColumn& each : key.odds)
      key.bands.push_back({ir::append(words, headings[each.heading].text), each.heading});
    for (int32_t at = 0; at < std::ssize(headings); ++at) {
      if (std::ranges::count(key.odds, at, &OddsColumn::heading) > 0) continue;
      if (std::ranges::count(words, headings[at].text) > 0) {
        throw Mistake(Code::Duplicate, headings[at].span, "There are two columns headed '{}'.",
                      headings[at].text);
      }
      key.bands.push_back({ir::append(words, headings[at].text), at});
    }
    key.bands.push_back({static_cast<int32_t>(words.size()), ir::kNone});
    key.type = Type::one_of(words);
  }

  void add_key(size_t number, std::vector<Name> headings) {
    const syntax::Parameter& declared = written_->keys[number];
    Table::Key& key = table_.keys.emplace_back(Table::Key{declared.name.text});
    for (Name& heading : headings) {
      heading = without_key(heading, key.name);
      key.headings.push_back(heading.text);
    }
    attempt([&] {
      if (!declared.type && are_odds(headings)) {
        add_odds(key, headings);
        return;
      }
      key.type =
          declared.type ? context_->resolve(declared.type) : infer_key_type(headings, *context_);
      const Partition partition(*context_->vocabulary, headings, key.type, key.name + " ");
      const ir::Range extent = partition.extent().value_or(key.type.range);
      // A type with no limits of its own asks only that the headings leave no gap between them.
      std::vector<ir::Range> wanted{key.type.range.high == ir::kNumberLimit ? extent
                                                                            : key.type.range};
      if (key.type.base == Type::Base::Entity && !declared.type) wanted.clear();
      if (key.type.is_quantity() && !key.type.words.empty()) {
        wanted.push_back({ir::kFirstWord, key.type.storage().high});
      }
      partition.demand_covers(wanted, table_.declaration->name.span, "the table " + table_.name());
      key.bands = partition.bands();
      for (int32_t at = 0; at < std::ssize(headings) && declared.type; ++at) {
        const std::vector<ir::Range> values = partition.values_of(at);
        const auto is_reached = [&](ir::Range run) {
          return run.low >= ir::kFirstWord || run.overlaps(key.type.range);
        };
        if (!values.empty() && std::ranges::none_of(values, is_reached))
          table_.idle_headings.push_back(headings[at]);
      }
    });
  }

  /// `is_alone` says that no other column has results, so a type need not name this one.
  void add_column(const std::string& name, const std::vector<Name>& cells, bool is_alone) {
    const auto declared =
        std::ranges::find_if(written_->results, [&](const syntax::Parameter& result) {
          return result.name ? heading_key(result.name.text) == heading_key(name) : is_alone;
        });
    attempt([&] {
      std::optional<Type> type;
      if (declared != written_->results.end()) {
        typed_results_.insert(&*declared);
        type = context_->resolve(declared->type);
        if (type->base == Type::Base::Pile) {
          throw Mistake(Code::WrongType, declared->type.span,
                        "A cell cannot hold a pile of cards.");
        }
      }
      table_.columns.push_back(read_column(name, cells, type, *context_));
    });
  }

  void add_columns() {
    const bool is_alone = grid_.front().size() == 2;
    std::map<std::string, int> namesakes;
    for (size_t number = 1; number < grid_.front().size(); ++number) {
      std::string name = grid_[0][number].text;
      if (name.empty() && !is_alone) name = fmt::format("column {}", number + 1);
      if (const int count = ++namesakes[name]; count > 1) name += fmt::format(" {}", count);
      add_column(name, column(number), is_alone);
    }
  }

  /// `where` is the place to report a gap.
  void add_case(const std::vector<Name>& rolls, Span where, const std::string& holder) {
    Table::Case& added = table_.cases.emplace_back();
    for (const Name& cell : rolls) added.rolls.push_back(cell.text);
    attempt([&] {
      const Partition partition = share_out_rolls(rolls, *context_, where, holder);
      for (int32_t at = 0; at < std::ssize(rolls); ++at) {
        Table::Cell cell{rolls[at], partition.values_of(at), partition.rest() == at};
        for (int32_t other = 0; other < std::ssize(rolls) && cell.is_rest; ++other) {
          std::ranges::copy(partition.values_of(other), std::back_inserter(cell.values));
        }
        table_.roll_cells.push_back(std::move(cell));
      }
      added.bands = partition.bands();
      added.without_roll = partition.automatic().value_or(ir::kNone);
    });
  }

  void check_look_up() {
    add_key(0, column(0));
    if (written_->keys.size() == 1) {
      add_columns();
      return;
    }
    add_key(1, row(0));
    add_column(table_.name(), body_of(grid_), true);
  }

  void check_needing() {
    add_key(0, column(0));
    if (written_->keys.size() == 2) {
      add_key(1, row(0));
    } else if (grid_.front().size() > 2) {
      throw Mistake(Code::TableShape, grid_[0][2].span,
                    "With one key, this table has one column of scores. For more, name a second "
                    "key: 'by {} and ...'.",
                    written_->keys[0].name.text);
    }
    table_.columns.push_back({table_.name(), Type::yes_no(), {0, 1}, {{}, {}}});
    for (const Name& cell : body_of(grid_)) attempt([&] { add_score(cell); });
  }

  void add_score(const Name& cell) {
    const Pattern pattern(cell);
    const std::vector<ir::Range> scores = pattern.values(*context_->vocabulary, Type::number());
    Name needed = cell;
    if (scores.size() == 1 && pattern.terms.front().is_single) {
      // The top score is printed without its plus, and the bottom one without its minus.
      const int32_t score = scores.front().low;
      if (score != context_->totals.back().high && score != context_->totals.front().low) {
        throw Mistake(Code::Ambiguous, cell.span,
                      "Write '{0}+' if this needs {0} or more, '{0}-' for {0} or less, or "
                      "'{0}-{0}' for exactly {0}.",
                      score);
      }
      needed.text += score == context_->totals.back().high ? "+" : "-";
      const auto has_plus = [](const std::vector<Name>& cells) {
        return std::any_of(cells.begin() + 1, cells.end(),
                           [](const Name& other) { return other.text.ends_with('+'); });
      };
      if (needed.text.ends_with('-') && std::any_of(grid_.begin() + 1, grid_.end(), has_plus)) {
        context_->diagnostics->warn(Code::Ambiguous, cell.span,
                                    fmt::format("This is read as {0} or less. Write '{0}-' if it "
                                                "is that, or 'auto' if it cannot fail.",
                                                score));
      }
    }
    table_.roll_cells.push_back({cell,
                                 Pattern(needed).values(*context_->vocabulary, Type::number()),
                                 pattern.is_automatic || pattern.is_rest});
    Table::Case& added =
        table_.cases.emplace_back(Table::Case{{{ir::kNone, 0}}, ir::kNone, {cell.text, cell.text}});
    if (pattern.terms.empty()) {
      added.without_roll = pattern.is_automatic || pattern.is_rest ? 1 : 0;
    } else {
      added.bands = Partition(*context_->vocabulary, {{"otherwise", cell.span}, needed},
                              Type::number(), "a roll of ")
                        .bands();
    }
  }

  void check_rolling(bool rolls_come_first) {
    const std::string holder = "the table " + table_.name();
    const Span name = table_.declaration->name.span;
    if (written_->keys.size() == 2) {
      throw Mistake(Code::TableShape, written_->keys[1].name.span,
                    "A table that is rolled on has room for one key beside the roll.");
    }
    if (!rolls_come_first) {
      check_results_across();
    } else if (written_->keys.empty()) {
      add_case(column(0), name, holder);
      add_columns();
    } else {
      add_key(0, row(0));
      add_case(column(0), name, holder);
      table_.cases.resize(row(0).size(), table_.cases.front());
      table_.results_by_case = true;
      add_column(table_.name(), body_of(transposed(grid_)), true);
    }
  }

  /// The results head the columns, and the cells hold the rolls.
  void check_results_across() {
    const bool has_key = !written_->keys.empty();

    if (has_key) add_key(0, column(0));
    for (size_t number = 1; number < grid_.size(); ++number) {
      const std::vector<Name> rolls = has_key ? row(number) : grid_[number];
      add_case(rolls, span_of(rolls),
               has_key
                   ? fmt::format("the row for {} {}", table_.keys[0].name, grid_[number][0].text)
                   : "this row");
    }
    add_column(table_.name(), has_key ? row(0) : grid_[0], true);
  }

  void check_first_match() {
    for (const syntax::Parameter& key : written_->keys) {
      if (!key.type) {
        throw Mistake(Code::Incomplete, key.name.span, "Say what '{0}' is, as in 'by {0}: number'.",
                      key.name.text);
      }
      table_.keys.push_back({key.name.text, context_->resolve(key.type)});
    }
    const std::vector<Name> cells = column(0);
    for (const Name& cell : cells) {
      attempt([&] {
        const bool is_rest =
            cell.text == "otherwise" || (cell.text == "Otherwise" && &cell == &cells.back());
        if (is_rest && &cell != &cells.back()) {
          throw Mistake(Code::TableShape, cell.span,
                        "'otherwise' has to be the last row, since no row after it could match.");
        }
        table_.conditions.push_back(
            is_rest ? syntax::Expr{} : syntax::parse_expression(*context_->sources, cell.span));
      });
    }
    add_columns();
  }

  const TableContext* context_;
  const syntax::Table* written_;
  Grid grid_;
  Table table_;
  std::set<const syntax::Parameter*> typed_results_;
  bool sound_ = true;
};

}  // namespace

Table check_table(const syntax::Declaration& declaration, const TableContext& context) {
  return TableChecker(declaration, context).check();
}

}  // namespace muster
