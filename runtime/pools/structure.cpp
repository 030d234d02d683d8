#include "runtime/pools/structure.h"

#include <algorithm>

namespace muster::solver {

using ir::Op;

namespace {

constexpr int32_t kLongestChain = 8;

bool reads_what_is_written(const Structure& code, int32_t read, int32_t write) {
  const bool is_slot = code[write].op == Op::Store;
  return code[read].op == (is_slot ? Op::Load : Op::Get) &&
         code[read].subject == code[write].subject &&
         code.is_same(code[read].operands[0], code[write].operands[0]);
}

bool trace_update(const Structure& code, int32_t at, int32_t steps_left, Update& update) {
  if (code.uses[at].size() != 1 || code.parents[at] != code.parents[update.write]) return false;
  if (reads_what_is_written(code, at, update.write)) {
    update.read = at;
    return true;
  }
  if (steps_left == 0 || (!ir::is_pure(code[at].op) && code[at].op != Op::Check)) return false;
  const bool is_on_the_way = std::ranges::any_of(code[at].operands, [&](ir::Value operand) {
    return trace_update(code, operand.index, steps_left - 1, update);
  });
  if (is_on_the_way) update.chain.push_back(at);
  return is_on_the_way;
}

}  // namespace

Structure::Structure(const ir::Function& of)
    : function(&of), uses(of.code.size()), parents(of.code.size()) {
  int32_t open = ir::kNoId;
  for (int32_t at = 0; at < of.size(); ++at) {
    if (of.code[at].op == Op::End) open = parents[open];
    parents[at] = open;
    if (ir::opens_block(of.code[at].op)) open = at;
    for (const ir::Value operand : of.code[at].operands) uses[operand.index].push_back(at);
  }
}

std::optional<int32_t> Structure::constant(ir::Value value) const {
  const ir::Instruction& source = (*function)[value];
  return source.op == Op::Constant ? std::optional(source.subject) : std::nullopt;
}

bool Structure::is_same(ir::Value a, ir::Value b) const {
  return a == b || (constant(a) && constant(a) == constant(b));
}

bool Structure::is_inside(int32_t at, int32_t block) const {
  return block == ir::kNoId || (at > block && at < function->code[block].end);
}

int32_t Structure::part_of(int32_t block, int32_t at) const {
  while (parents[at] != block) at = parents[at];
  return at;
}

bool Structure::is_repeated_in(int32_t block, int32_t at) const {
  for (at = parents[at]; at != block; at = parents[at]) {
    if (function->code[at].op != Op::If) return true;
  }
  return false;
}

std::optional<Update> update_by(const Structure& code, int32_t write) {
  const ir::Instruction& writing = code[write];
  Update update{.write = write};
  if (!trace_update(code, writing.operands[1].index, kLongestChain, update)) return std::nullopt;
  for (int32_t at = update.read; at < write; ++at) {
    const bool overwrites =
        writing.op == Op::Store
            ? code[at].op == Op::Store && code[at].subject == writing.subject
            : ir::sets_local(code[at].op) && code[at].operands[0] == writing.operands[0];
    if (overwrites) return std::nullopt;
  }
  return update;
}

}  // namespace muster::solver
