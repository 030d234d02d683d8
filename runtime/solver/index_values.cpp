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
  std::vector<Search> searches;
  if (!known_.contains(value)) searches.push_back(start(value));
  while (!searches.empty()) {
    if (const Value needed = go_on(searches.back())) {
      searches.push_back(start(needed));
    } else {
      finish(searches.back());
      searches.pop_back();
    }
  }
  return known_.at(value);
}

IndexValues::Search IndexValues::start(Value value) {
  // A local can depend on itself, and until it is worked out it can be anything.
  known_[value] = all_of((*function_)[value].range);
  return {value};
}

void IndexValues::finish(Search& search) {
  const ir::Range range = (*function_)[search.value].range;
  std::vector<int32_t>& values = search.found;
  std::erase_if(values, [&](int32_t each) { return !range.contains(each); });
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  std::vector<int32_t>& kept = known_.at(search.value);
  if (!values.empty()) kept.assign(values.begin(), values.end());
  kept.shrink_to_fit();
  values_held_ += kept.size();
  if (values_held_ > kMostHeldValues) throw TooManyStates();
}

Value IndexValues::go_on(Search& search) const {
  const ir::Instruction& instruction = (*function_)[search.value];
  if (instruction.range.is_single()) return {};
  if (instruction.op == Op::Check || instruction.op == Op::Get) {
    const auto same = known_.find(instruction.operands[0]);
    if (same == known_.end()) return instruction.operands[0];
    search.found = same->second;
    return {};
  }
  if (ir::is_pure(instruction.op) && !instruction.operands.empty()) return combine_operands(search);
  const bool is_pick = instruction.op == Op::Draw &&
                       program_->variables[instruction.subject].role == ir::Variable::Role::Scratch;
  if (instruction.op != Op::Local && !is_pick) return {};

  if (search.found.empty()) search.found = {is_pick ? ir::kNone : instruction.subject};
  for (; search.next_writer < function_->size(); ++search.next_writer) {
    const ir::Instruction& writer = function_->code[search.next_writer];
    const bool marks = is_pick && writer.op == Op::Store && writer.subject == instruction.subject &&
                       (*function_)[writer.operands[1]].range.high > 0;
    const bool sets = !is_pick && ir::sets_local(writer.op) && writer.operands[0] == search.value;
    if (!marks && !sets) continue;
    const Value written = writer.operands[marks ? 0 : 1];
    const auto more = known_.find(written);
    if (more == known_.end()) return written;
    if (more->second.empty() ||
        (writer.op == Op::Fold && static_cast<Op>(writer.detail) == Op::Add)) {
      search.found.clear();
      return {};
    }
    search.found.insert(search.found.end(), more->second.begin(), more->second.end());
  }
  return {};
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

Value IndexValues::combine_operands(Search& search) const {
  const Value value = search.value;
  const ir::Instruction& instruction = (*function_)[value];
  std::vector<std::vector<int32_t>> options;
  int64_t count = 1;
  for (const Value operand : instruction.operands) {
    if (!known_.contains(operand)) return operand;
    options.push_back(known_.at(operand));
    // A pick of none is made into the first entity, which would then seem to be a candidate.
    if (instruction.op == Op::Maximum && (*function_)[operand].range.optional &&
        is_never_none_at(operand, value)) {
      std::erase(options.back(), ir::kNone);
    }
    count *= std::ssize(options.back());
    if (count > kMostFollowedValues) return {};
  }
  std::vector<ir::Range> ranges(options.size());
  for (int64_t combination = 0; combination < count; ++combination) {
    int64_t rest = combination;
    for (size_t at = 0; at < options.size(); ++at) {
      ranges[at] = ir::Range::exactly(options[at][rest % std::ssize(options[at])]);
      rest /= std::ssize(options[at]);
    }
    search.found.push_back(ir::range_of(*program_, instruction, ranges).low);
  }
  return {};
}

}  // namespace muster::solver
