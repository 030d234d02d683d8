// The state of a game, as one side or the umpire may know it.
#pragma once

#include <string>

#include "services/play/session.h"

namespace muster {

struct Reading {
  enum class Sight : uint8_t {
    Plain,
    /// Another side's secret, as it was when it was last revealed.
    LastRevealed,
    Hidden,
  };

  Sight sight = Sight::Hidden;
  ir::Format format;
  /// For a pile, how many cards it has, or none if that rests on a secret.
  int32_t value = ir::kNone;
  /// For a pile that can be seen, each type of card that it has, and how many.
  std::vector<std::pair<std::string, int32_t>> cards;
  bool is_pile = false;

  std::string text(const ir::Program& program) const;
};

Reading read_field(const Session& session, FieldOf place, Viewer viewer);

/// Reads a field, a track or a fact, or else a definition that rolls nothing, or else a measure.
/// One that is of an entity is named like "Sumner.arrival". Throws `Mistake` and `Stopped`.
Reading read_path(const Session& session, std::string_view path, Viewer viewer);

std::string state_as_json(const Session& session, Viewer viewer);

}  // namespace muster
