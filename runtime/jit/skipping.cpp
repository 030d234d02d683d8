#include "runtime/jit/skipping.h"

#include "runtime/jit/uniformity.h"

namespace muster::jit {
namespace {

using ir::Op;

/// A block of up to this many plain instructions costs less than a branch that is guessed wrongly.
constexpr int32_t kLongestUnskippedBlock = 40;
/// A larger frame is outside the second cache, where a needless store costs more than a branch.
constexpr size_t kNearFrameBytes = size_t{512} << 10U;

}  // namespace

bool is_worth_skipping(const ir::Function& function, const std::vector<bool>& varying,
                       int32_t opener, size_t frame_bytes) {
  int64_t cost = 0;
  for (int32_t at = opener + 1; at < function.code[opener].end; ++at) {
    const ir::Instruction& inner = function.code[at];
    if (ir::is_chance(inner.op) || inner.op == Op::Each || inner.op == Op::Repeat) return true;
    if (inner.op == Op::Store && frame_bytes > kNearFrameBytes) return true;
    const bool is_access = inner.op == Op::Load || inner.op == Op::Store;
    const ir::Value own =
        is_access ? split_index(function, varying, inner.operands[0]).own : ir::Value();
    cost += own ? function[own].range.width() : 1;
    if (cost > kLongestUnskippedBlock) return true;
  }
  return false;
}

}  // namespace muster::jit
