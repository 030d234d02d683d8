#pragma once

#include <cstdint>
#include <exception>

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// What is left of the work that writing a program may take. One part is about the cost of one
/// instruction. It is counted and never timed, so that a program fits or not on every machine
/// alike.
class Budget {
 public:
  struct Spent : std::exception {
    explicit Spent(Span where) : span(where) {}
    Span span;
  };

  explicit Budget(int64_t parts) : left_(parts * kValuesInPart) {}

  void spend(int64_t parts, Span span) { spend_on_values(parts * kValuesInPart, span); }
  /// For going through plain numbers or bytes.
  void spend_on_values(int64_t values, Span span) {
    left_ -= values;
    if (left_ < 0) throw Spent(span);
  }

 private:
  static constexpr int64_t kValuesInPart = 64;

  int64_t left_;
};

}  // namespace muster::ir
