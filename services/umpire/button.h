#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace muster {

/// What a screen with buttons can do. Unlike a typed line, it cannot be taken for something else,
/// whatever the rules call their events and options.
struct Button {
  enum class Sort : uint8_t { Line, Option, Event, Fact, Ruling, Undo, Redo };

  Sort sort = Sort::Line;
  /// The line, the event, or the path of what is set.
  std::string name;
  /// An event's are spelt NAME=VALUE. A fact or a ruling has one.
  std::vector<std::string> values;
  size_t option = 0;
};

}  // namespace muster
