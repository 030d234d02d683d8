#pragma once

#include <string>
#include <vector>

#include "compiler/compose/request.h"

namespace muster::testing {

struct Playable {
  std::string name;
  Request request;
};

/// Every ruleset in the project, and some with options. A system is played through the scenarios
/// that extend it.
std::vector<Playable> all_playable();

}  // namespace muster::testing
