#pragma once

#include <cstdint>
#include <string>

#include "runtime/ir/describe.h"

namespace muster {

/// A rule that could not be carried out, such as a draw from an empty deck. It ends its game.
struct Fault {
  uint64_t game = 0;
  int32_t turn = 0;
  ir::Span span;
  std::string message;

  /// The fault of a `Check` that was given a value outside its range.
  static Fault of(const ir::Program& program, const ir::Instruction& check, int32_t value,
                  uint64_t game, int32_t turn) {
    return {game, turn, check.span,
            ir::describe(program, program.faults[check.subject], {&value, 1})};
  }

  bool operator==(const Fault&) const = default;
};

}  // namespace muster
