#pragma once

#include <string>
#include <vector>

#include "services/formats/output_format.h"
#include "services/play/journal.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// One game with nobody attending, roll by roll.
struct GameRecord {
  std::string text;
  bool is_finished = false;
  /// Why it is not. A side is given no reasons, since they may show a secret.
  std::vector<Diagnostic> faults;
};

/// Throws `JobFailure`.
GameRecord run_game(const CompiledRules& rules, GameId id, Viewer viewer, OutputFormat format);

}  // namespace muster
