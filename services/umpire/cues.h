// When a game at the table should stop and ask what has happened.
#pragma once

#include <vector>

#include "services/play/session.h"

namespace muster {

/// These rest on nothing secret, so that stopping gives nothing away.
struct Cues {
  explicit Cues(const Session& session);

  bool any() const { return !facts.empty() || !events.empty(); }

  /// Those that the coming step may read.
  std::vector<const Outline::Field*> facts;
  /// Those that could still change something, if the coming step is the time to report them. That
  /// is a phase with no rules, which is played on the table, or failing that the start of a turn.
  std::vector<const Outline::Event*> events;
};

/// Such a set-up often decides what there is to measure, so its facts are asked for as it goes.
bool set_up_has_choices(const Session& session);
/// What the set-up would read from here, if the question in hand got its policy's answer, before
/// it next asks any of `players`. They are `ir::kEveryone` at a shared screen.
std::vector<FieldOf> facts_before_next_choice(const Session& session, Viewer viewer,
                                              Viewer players);

}  // namespace muster
