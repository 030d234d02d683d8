#pragma once

#include <cstdint>

#include "compiler/source/sources.h"

namespace muster::syntax {

/// While one lives, it limits all the parsing on its thread. Cells and options are parsed from deep
/// inside the compiler, and so it is not passed along.
class ParsingEffort {
 public:
  ParsingEffort();
  ParsingEffort(const ParsingEffort&) = delete;
  ParsingEffort& operator=(const ParsingEffort&) = delete;
  ~ParsingEffort();

  /// Throws `Abandoned`.
  static void spend(int64_t steps, Span span);
};

}  // namespace muster::syntax
