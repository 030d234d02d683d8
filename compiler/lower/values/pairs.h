#pragma once

#include <utility>

#include "compiler/lower/values/lists.h"

namespace muster {

/// The two lists of a loop, noted down in that order and set first against first, second against
/// second, and so on.
class Pairs {
 public:
  Pairs(Emitter& emitter, const form::Loop& loop);

  /// The numbers from 0, one for each member of the shorter list.
  List places() const;
  std::pair<Typed, Typed> at(ir::Value place) const;

 private:
  Emitter* emitter_;
  KeptList firsts_;
  KeptList seconds_;
};

}  // namespace muster
