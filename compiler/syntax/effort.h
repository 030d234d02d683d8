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

  /// Returns whether there were so many steps left. The second throws `Abandoned` if not.
  static bool afford(int64_t steps);
  static void spend(int64_t steps, Span span);
};

}  // namespace muster::syntax
