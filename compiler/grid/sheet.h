// Rosters and tables in files of their own, as spreadsheets save them or as Markdown.
#pragma once

#include <functional>
#include <vector>

#include "compiler/grid/grid.h"
#include "compiler/source/diagnostics.h"

namespace muster {

struct Sheet {
  Span text;
  /// Which of a Markdown file's tables is meant. Even if empty, it has the place that names the
  /// file.
  Name section;
};

using HeaderMerit = std::function<int(const std::vector<Name>&)>;

/// The cells from the header down, which is the first row of the highest merit. Throws `Mistake`.
Grid read_sheet(const Sources& sources, const Sheet& sheet, const HeaderMerit& merit,
                Diagnostics& diagnostics);

/// For a table, whose rows all have to be as long as its header.
Grid read_table_sheet(const Sources& sources, const Sheet& sheet, Diagnostics& diagnostics);

}  // namespace muster
