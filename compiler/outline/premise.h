#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/sources.h"

namespace muster {

/// The change to a request that would replace a premise. Each front end has its own words for it.
struct Remedy {
  enum class Sort : uint8_t {
    Setting,
    Policy,
    Fact,
    /// It has to say whose.
    FactOfEntity,
    Event,
    /// A stored result keeps only the words that it was given, and those are the name.
    Stored,
  };

  Sort sort;
  std::string name;
  /// For an event: a turn, and values that satisfy the trigger as far as can be told.
  int32_t turn = 1;
  std::vector<std::pair<std::string, std::string>> values;
};

/// Something that a result rests on, which the rules themselves leave open.
struct Premise {
  enum class Sort : uint8_t { Event, Fact, Policy, Reading };

  Sort sort;
  std::string name;
  std::string text;
  std::optional<Remedy> remedy;
  Span span;
};

struct Briefing {
  /// A side, or `ir::kEveryone`.
  int32_t audience;
  std::string text;
};

}  // namespace muster
