#include "runtime/passes/split.h"

#include <algorithm>
#include <map>

namespace muster::ir {
namespace {

/// A pure value that takes up to so many instructions is worked out again by each piece that uses
/// it.
constexpr int32_t kMostRepeated = 8;

/// For each instruction, the last that has to be in the same piece.
std::vector<int32_t> find_ties(const Function& step) {
  std::vector<int32_t> ties(step.code.size());
  std::vector<int32_t> costs(step.code.size());
  for (int32_t at = 0; at < step.size(); ++at) {
    const Instruction& instruction = step.code[at];
    ties[at] = opens_block(instruction.op) ? instruction.end : at;
    costs[at] = is_pure(instruction.op) ? 1 : kMostRepeated + 1;
    for (const Value operand : instruction.operands) {
      costs[at] = std::min(costs[at] + costs[operand.index], kMostRepeated + 1);
      if (costs[operand.index] > kMostRepeated) {
        ties[operand.index] = std::max(ties[operand.index], at);
      }
    }
  }
  return ties;
}

struct Piece {
  const Function* step;
  Function function;
  std::map<Value, Value> copies;

  /// Brings along whatever the instruction uses from earlier pieces.
  void take(Value value) {
    if (copies.contains(value)) return;
    Instruction instruction = (*step)[value];
    for (Value& operand : instruction.operands) {
      take(operand);
      operand = copies[operand];
    }
    copies[value] = {function.size()};
    function.code.push_back(std::move(instruction));
  }
};

Function cut_out(const Function& step, int32_t first, int32_t last) {
  Piece piece{&step, {step.name, {}}, {}};
  // These go first, since inside a block they would be hidden from what follows it.
  for (int32_t at = first; at <= last; ++at) {
    for (const Value operand : step.code[at].operands) {
      if (operand.index < first) piece.take(operand);
    }
  }
  for (int32_t at = first; at <= last; ++at) piece.take({at});
  for (Instruction& instruction : piece.function.code) {
    if (opens_block(instruction.op)) instruction.end = piece.copies[{instruction.end}].index;
  }
  return std::move(piece.function);
}

}  // namespace

std::vector<Function> split_step(const Function& step, int32_t length) {
  const std::vector<int32_t> ties = find_ties(step);
  std::vector<Function> pieces;
  int32_t first = 0;
  int32_t tied_until = 0;
  for (int32_t at = 0; at < step.size(); ++at) {
    tied_until = std::max(tied_until, ties[at]);
    if (tied_until == at && (at + 1 - first >= length || at + 1 == step.size())) {
      pieces.push_back(cut_out(step, first, at));
      first = at + 1;
    }
  }
  return pieces;
}

}  // namespace muster::ir
