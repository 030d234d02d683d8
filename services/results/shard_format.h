// The part of a simulation's JSON that lets it be read back and merged without its ruleset.
#pragma once

#include "services/results/results_json.h"

namespace muster {

/// Every later release reads these. Drawn outcomes have a version of their own, so that a release
/// which does not know of them cannot add them to rolled games.
constexpr int shard_version(Drawn drawn) { return drawn == Drawn::Rolls ? 1 : 2; }

Json shard_as_json(const Results& results);

/// One simulation, as it was read.
struct Shard {
  /// It has what is needed to show results, and no code.
  ir::Program program;
  std::vector<Premise> premises;
  Simulation simulation;
  Origin origin;
  std::string from;
  std::vector<GameRange> ranges;
  std::vector<std::pair<std::string, std::string>> swept;
};

/// Throws `Json::exception`, or `Mistake` at `where`.
Shard read_shard(const Json& document, Span where);

}  // namespace muster
