#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/partition.h"
#include "compiler/check/table.h"

namespace muster {

struct TableLayout {
  /// Turned so that a lone key, or the rolls, run down the side.
  Grid grid;
  /// For a table that is rolled on. If they do not, its results head the columns.
  bool rolls_come_first = false;
};

/// Works out which way a table was printed from its cells, so that its headings can say anything.
TableLayout find_layout(const syntax::Table& table, const TableContext& context);

/// Percentile dice show 100 as 00, and a range on a d10 can end in 0.
Name with_top_roll_in_full(Name cell, int32_t top);

/// Throws `Mistake` unless the cells share out all that the table's dice can roll.
Partition share_out_rolls(std::vector<Name> cells, const TableContext& context, Span where,
                          std::string_view holder);

/// Books head columns like "Turn #1".
Name without_key(Name heading, const std::string& key);

}  // namespace muster
