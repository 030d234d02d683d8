#include "runtime/ir/work.h"

#include <algorithm>

#include "runtime/ir/layout.h"

namespace muster::ir {

int64_t most_turns(const Program& program, const Function& function, const Instruction& opener) {
  if (opener.op == Op::If) return 1;
  if (opener.op == Op::Repeat || opener.operands.empty()) return opener.range.width();
  const Membership membership(program, function, opener);
  int32_t most = 0;
  for (size_t owner = std::max(function[opener.operands[0]].range.low, 0);
       owner + 1 < membership.starts.size(); ++owner)
    most = std::max(most, membership.starts[owner + 1] - membership.starts[owner]);
  return most;
}

std::vector<double> most_runs(const Program& program, const Function& function) {
  std::vector<double> runs;
  runs.reserve(function.code.size());
  std::vector<double> open{1};
  // Deep enough loops would overflow even a double.
  constexpr double kCountless = 1e100;
  for (const Instruction& instruction : function.code) {
    runs.push_back(open.back());
    if (instruction.op == Op::End) open.pop_back();
    if (!opens_block(instruction.op)) continue;
    open.push_back(std::min(
        open.back() * static_cast<double>(most_turns(program, function, instruction)), kCountless));
  }
  return runs;
}

double steps_in(const Program& program, const Instruction& instruction) {
  if (instruction.op == Op::Draw) return instruction.detail;
  if (instruction.op == Op::Band) {
    const auto& rows = program.bands[instruction.subject].rows;
    return static_cast<double>(
        std::ranges::max_element(rows, {}, &std::vector<Bands::Band>::size)->size());
  }
  return instruction.op == Op::Constant || instruction.op == Op::Nothing ? 0 : 1;
}

}  // namespace muster::ir
