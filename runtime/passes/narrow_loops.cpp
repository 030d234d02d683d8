#include "runtime/passes/narrow_loops.h"

#include <algorithm>
#include <optional>

#include "runtime/ir/evaluate.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

/// The `If` that holds all of the loop's effects, if its condition follows from the entity alone.
std::optional<int32_t> find_fixed_test(const Function& function, int32_t loop) {
  std::vector<bool> is_fixed{true};
  const auto fixed = [&](Value value) {
    return function[value].op == Op::Constant ||
           (value.index >= loop && is_fixed[value.index - loop]);
  };
  for (int32_t at = loop + 1;; ++at) {
    const Instruction& instruction = function.code[at];
    if (instruction.op == Op::If && instruction.end + 1 == function.code[loop].end &&
        fixed(instruction.operands[0])) {
      return at;
    }
    if (!is_pure(instruction.op)) return std::nullopt;
    is_fixed.push_back(!instruction.operands.empty() &&
                       std::ranges::all_of(instruction.operands, fixed));
  }
}

bool passes(const Program& program, const Function& function, int32_t loop, int32_t test,
            int32_t entity) {
  std::vector<Range> known{Range::exactly(entity)};
  const auto range = [&](Value value) {
    return value.index < loop ? function[value].range : known[value.index - loop];
  };
  std::vector<Range> operands;
  for (int32_t at = loop + 1; at < test; ++at) {
    const Instruction& instruction = function.code[at];
    operands.clear();
    std::ranges::transform(instruction.operands, std::back_inserter(operands), range);
    known.push_back(operands.empty() ? instruction.range
                                     : range_of(program, instruction, operands));
  }
  return range(function.code[test].operands[0]).low == 1;
}

/// The function starts with the constants 0 and 1. Returns whether it has changed.
bool narrow_in(Program& program, Function& function) {
  bool changed = false;
  for (int32_t at = 0; at < function.size(); ++at) {
    Instruction& loop = function.code[at];
    const auto test = loop.op == Op::Each ? find_fixed_test(function, at) : std::nullopt;
    if (!test) continue;
    const Kind& kind = program.kinds[loop.subject];
    Column owners{"visited " + kind.name, std::vector<int32_t>(kind.size(), kNone)};
    for (int32_t entity = loop.range.low; entity <= loop.range.high; ++entity) {
      if (!passes(program, function, at, *test, entity)) continue;
      owners.values[entity] =
          loop.operands.empty() ? 0 : program.columns[loop.detail].values[entity];
    }
    if (loop.operands.empty()) loop.operands = {{0}};
    loop.detail = append(program.columns, std::move(owners));
    function.code[*test].operands = {{1}};
    changed = true;
  }
  return changed;
}

Function refolded(const Program& program, const Function& function) {
  Builder builder(program, function.name);
  builder.constant(0);
  builder.constant(1);
  copy_into(builder, function);
  return builder.finish();
}

}  // namespace

void narrow_loops(Program& program, Function& function) {
  do {
    function = refolded(program, function);
  } while (narrow_in(program, function));
  remove_dead_code(function);
}

void narrow_loops(Program& program) {
  for (Step& step : program.steps) narrow_loops(program, step.function);
}

}  // namespace muster::ir
