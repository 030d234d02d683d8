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
                       int32_t opener, size_t frame_bytes,
                       const std::map<int32_t, int64_t>& sliced_costs) {
  int64_t cost = 0;
  for (int32_t at = opener; at < function.code[opener].end && cost <= kLongestUnskippedBlock;
       ++at) {
    const ir::Instruction& inner = function.code[at];
    if (const auto sliced = sliced_costs.find(at); sliced != sliced_costs.end()) {
      cost += sliced->second;
      at = inner.end;
      continue;
    }
    if (ir::is_chance(inner.op) || inner.op == Op::Each || inner.op == Op::Repeat) return true;
    if (inner.op == Op::Store && frame_bytes > kNearFrameBytes) return true;
    const bool is_access = inner.op == Op::Load || inner.op == Op::Store;
    const ir::Value own =
        is_access ? split_index(function, varying, inner.operands[0]).own : ir::Value();
    cost += own ? function[own].range.width() : 1;
  }
  return cost > kLongestUnskippedBlock;
}

std::optional<int32_t> guard_of_loop(const ir::Function& function, int32_t repeat) {
  const int32_t end = function.code[repeat].end;
  const int32_t get = repeat + 1;
  if (get + 1 >= end || function.code[get].op != Op::Get) return std::nullopt;
  const ir::Instruction& guard = function.code[get + 1];
  const bool is_whole_body =
      guard.op == Op::If && guard.operands[0].index == get && guard.end + 1 == end;
  return is_whole_body ? std::optional(get + 1) : std::nullopt;
}

}  // namespace muster::jit
