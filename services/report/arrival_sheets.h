#pragma once

#include <string>
#include <vector>

#include "services/formats/output_format.h"
#include "services/play/journal.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// One game rolled in advance, as a sheet for each side. Whoever has the seed can roll the other
/// side's sheet too, so that is on none of them.
struct ArrivalSheets {
  struct Entry {
    std::string who;
    std::string what;
    std::string when;
  };
  struct Told {
    std::string when;
    std::string text;
  };
  struct Sheet {
    std::string side;
    std::vector<std::string> briefings;
    std::vector<Entry> entries;
    std::vector<Told> told;
    /// What is left off because it rests on another side's secrets.
    std::vector<std::string> withheld;
  };

  std::string title;
  std::vector<Sheet> sheets;
  std::vector<std::string> notes;

  /// As text, JSON or HTML.
  std::string write(OutputFormat format) const;
};

/// Throws `JobFailure` and `Cancelled`.
ArrivalSheets roll_schedule(const CompiledRules& rules, GameId id, Viewer viewer,
                            const Progress& progress = {});

}  // namespace muster
