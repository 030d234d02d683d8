#pragma once

#include <cstdint>
#include <vector>

#include "compiler/source/name.h"

namespace muster {

/// One column of a combat results table, which takes the odds from its own up to the next one's.
struct OddsColumn {
  int32_t attack = 1;
  int32_t defence = 1;
  /// For a heading such as ">4:1".
  bool excludes_own = false;
  /// For a heading such as "1:2 or less".
  bool takes_lower = false;
  /// Its place among the headings as they were printed.
  int32_t heading = 0;
};

/// Whether headings such as 1:2, 3-1 and 4:1+ can only be odds, and not times or ranges.
bool are_odds(const std::vector<Name>& headings);

/// From the worst odds to the best, without any columns that are headed by words. Throws `Mistake`.
std::vector<OddsColumn> read_odds(const std::vector<Name>& headings);

}  // namespace muster
