#pragma once

#include <vector>

#include "runtime/strategy/problem.h"

namespace muster::strategy {

/// Who may not know each value and each variable of a program that still has its messages. Where it
/// cannot tell, it takes a thing to be hidden.
class Hiding {
 public:
  Hiding(const ir::Program& program, const Problem& problem);

  /// For the function at that place in `Program::sequence`.
  Sides of_value(size_t place, ir::Value value) const { return values_[place][value.index]; }
  Sides of_slot(int32_t variable, int32_t slot) const;
  /// Whether anything that is hidden has a part in what the variable is given.
  bool is_fed_by_secrets(int32_t variable) const { return stored_[variable] != 0; }

 private:
  /// Returns whether it learnt anything.
  bool trace(size_t place, const ir::Function& function);
  Sides of_load(int32_t variable, ir::Range slots) const;

  const ir::Program* program_;
  const Problem* problem_;
  std::vector<std::vector<Sides>> values_;
  std::vector<Sides> stored_;
};

}  // namespace muster::strategy
