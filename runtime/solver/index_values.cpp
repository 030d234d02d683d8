#include "runtime/solver/index_values.h"

#include <algorithm>

#include "runtime/ir/evaluate.h"
#include "runtime/solver/effort.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

/// A value with a wider range is no index, and is not followed.
constexpr int64_t kMostFollowedValues = 1 << 20;
/// 128 MB. Each entity may have an index that could be any other.
constexpr size_t kMostHeldValues = size_t{1} << 25U;

std::vector<int32_t> all_of(ir::Range range) {
  std::vector<int32_t> values;
  if (range.width() > kMostFollowedValues) return values;
  if (range.optional && !range.only_none()) values.push_back(ir::kNone);
  for (int64_t value = range.low; value <= range.high; ++value) {
    values.push_back(static_cast<int32_t>(value));
  }
  return values;
}

}  // namespace

const std::vector<int32_t>& IndexValues::of(Value value) {
  const ir::Range range = (*function_)[value].range;
  const auto [entry, is_new] = known_.try_emplace(value);
  if (!is_new) return entry->second;
  // A local can depend on itself, and until it is worked out it can be anything.
  entry->second = all_of(range);
  std::vector<int32_t> values = range.is_single() ? std::vector<int32_t>{} : find(value);
  std::erase_if(values, [&](int32_t each) { return !range.contains(each); });
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (!values.empty()) entry->second.assign(values.begin(), values.end());
  entry->second.shrink_to_fit();
  values_held_ += entry->second.size();
  if (values_held_ > kMostHeldValues) throw TooManyStates();
  return entry->second;
}

/// Gives nothing where the range is all that is known.
std::vector<int32_t> IndexValues::find(Value value) {
  const ir::Instruction& instruction = (*function_)[value];
  if (instruction.op == Op::Check || instruction.op == Op::Get) return of(instruction.operands[0]);
  if (ir::is_pure(instruction.op) && !instruction.operands.empty()) {
    return combinations(value);
  }
  const bool is_pick = instruction.op == Op::Draw &&
                       program_->variables[instruction.subject].role == ir::Variable::Role::Scratch;
  if (instruction.op != Op::Local && !is_pick) return {};

  std::vector<int32_t> values{is_pick ? ir::kNone : instruction.subject};
  for (const ir::Instruction& writer : function_->code) {
    const bool marks = is_pick && writer.op == Op::Store && writer.subject == instruction.subject &&
                       (*function_)[writer.operands[1]].range.high > 0;
    const bool sets =
        !is_pick && (writer.op == Op::Set || writer.op == Op::Fold) && writer.operands[0] == value;
    if (!marks && !sets) continue;
    const std::vector<int32_t> more = of(writer.operands[marks ? 0 : 1]);
    if (more.empty() || (writer.op == Op::Fold && static_cast<Op>(writer.detail) == Op::Add)) {
      return {};
    }
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

/// Whether the use stands in a block that is skipped if its operand is none.
bool IndexValues::is_never_none_at(Value operand, Value use) const {
  const ir::Function& function = *function_;
  for (int32_t at = use.index - 1; at > operand.index; --at) {
    const ir::Instruction& block = function.code[at];
    if (block.op != Op::If || block.end < use.index) continue;
    const ir::Instruction& condition = function[block.operands[0]];
    if (condition.op != Op::Not) continue;
    const ir::Instruction& test = function[condition.operands[0]];
    if (test.op == Op::Equal && test.operands[0] == operand &&
        function[test.operands[1]].range.only_none()) {
      return true;
    }
  }
  return false;
}

std::vector<int32_t> IndexValues::combinations(Value value) {
  const ir::Instruction& instruction = (*function_)[value];
  std::vector<std::vector<int32_t>> options;
  int64_t count = 1;
  for (const Value operand : instruction.operands) {
    options.push_back(of(operand));
    // A pick of none is made into the first entity, which would then seem to be a candidate.
    if (instruction.op == Op::Maximum && (*function_)[operand].range.optional &&
        is_never_none_at(operand, value)) {
      std::erase(options.back(), ir::kNone);
    }
    count *= std::ssize(options.back());
    if (count > kMostFollowedValues) return {};
  }
  std::vector<int32_t> values;
  std::vector<ir::Range> ranges(options.size());
  for (int64_t combination = 0; combination < count; ++combination) {
    int64_t rest = combination;
    for (size_t at = 0; at < options.size(); ++at) {
      ranges[at] = ir::Range::exactly(options[at][rest % std::ssize(options[at])]);
      rest /= std::ssize(options[at]);
    }
    values.push_back(ir::range_of(*program_, instruction, ranges).low);
  }
  return values;
}

}  // namespace muster::solver
