#include "runtime/solver/ground.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/ir/evaluate.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/dead_code.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;

constexpr int32_t kMostUnrolledRepeats = 32;
/// A value with a wider range is no index, and is not followed.
constexpr int64_t kMostFollowedValues = 1 << 20;
/// 128 MB. Each entity may have an index that could be any other.
constexpr size_t kMostHeldValues = size_t{1} << 25U;

struct Unroller {
  const ir::Program* program;
  const ir::Function* function;
  const std::vector<std::vector<bool>>* visited;
  std::span<const int32_t> arguments;
  int32_t only_in;
  int32_t only;
  int32_t* loops;
  int64_t* instructions_left;
  Grounder::Memberships* memberships;
  ir::Builder builder;
  std::vector<Value> copies;
  Value result;

  /// Locals whose value is a known number, with the depth of conditions at which each was declared.
  std::map<Value, std::pair<int32_t, int32_t>> constants;
  int32_t depth = 0;

  void copy(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      if (--*instructions_left < 0) throw TooManyStates();
      ir::Instruction instruction = function->code[at];
      for (Value& operand : instruction.operands) operand = copies[operand.index];
      builder.at(instruction.span);
      if (!ir::opens_block(instruction.op)) {
        copies[at] = copy_one(std::move(instruction));
        continue;
      }
      if (instruction.op == Op::If) copy_if(instruction.operands[0], at);
      if (instruction.op == Op::Each) copy_each(instruction, at);
      if (instruction.op == Op::Repeat) copy_repeat(instruction, at);
      at = instruction.end;
    }
  }

  Value copy_one(ir::Instruction instruction) {
    const Op op = instruction.op;
    if (op == Op::Result) return result = instruction.operands[0];
    if (op == Op::Parameter) return builder.constant(arguments[instruction.subject]);
    const bool uses_local = op == Op::Get || op == Op::Set || op == Op::Fold;
    const auto held = uses_local ? constants.find(instruction.operands[0]) : constants.end();
    if (held != constants.end()) {
      auto& [number, declared_at] = held->second;
      if (op == Op::Get) return builder.constant(number);
      const auto given = builder.known(instruction.operands[1]);
      if (given && declared_at == depth) {
        number = op == Op::Set ? *given
                               : ir::evaluate(static_cast<Op>(instruction.detail), number, *given);
      } else {
        constants.erase(held);
      }
    }
    const int32_t initial = instruction.subject;
    const Value copied = builder.emit(std::move(instruction));
    if (op == Op::Local) constants[copied] = {initial, depth};
    return copied;
  }

  void copy_if(Value condition, int32_t opener) {
    if (builder.known(condition) == 0) return;
    const int32_t deeper = builder.known(condition) ? 0 : 1;
    depth += deeper;
    builder.when(condition, [&] { copy(opener + 1, function->code[opener].end); });
    depth -= deeper;
  }

  /// In ascending order. It takes no longer in a large kind than its answer needs.
  std::vector<int32_t> members_of(int32_t opener, ir::Range owners) const {
    const ir::Instruction& each = function->code[opener];
    const bool is_owned = !each.operands.empty();
    if (opener == only_in) {
      const int32_t owner = is_owned ? program->columns[each.detail].values[only] : 0;
      return owner >= owners.low && owner <= owners.high ? std::vector{only}
                                                         : std::vector<int32_t>{};
    }
    const std::tuple key(each.subject, is_owned ? each.detail : ir::kNoId,
                         is_owned ? (*function)[each.operands[0]].range.high : 0);
    const ir::Membership& membership =
        memberships->try_emplace(key, *program, *function, each).first->second;
    std::vector<int32_t> members(membership.members.begin() + membership.starts[owners.low],
                                 membership.members.begin() + membership.starts[owners.high + 1]);
    if (!owners.is_single()) std::ranges::sort(members);
    return members;
  }

  void copy_each(const ir::Instruction& each, int32_t opener) {
    const Value owner = each.operands.empty() ? builder.constant(0) : each.operands[0];
    const int32_t loop = (*loops)++;
    for (const int32_t entity : members_of(opener, builder.range(owner))) {
      const bool is_left_out = each.subject < std::ssize(*visited) &&
                               !(*visited)[each.subject].empty() &&
                               !(*visited)[each.subject][entity];
      if (is_left_out) continue;
      builder.at(each.span);
      builder.turn_of_loop(each.subject, entity, loop, [&] {
        copies[opener] = builder.constant(entity);
        copy_if(each.operands.empty()
                    ? builder.constant(1)
                    : builder.equals(owner, program->columns[each.detail].values[entity]),
                opener);
      });
    }
  }

  void copy_repeat(const ir::Instruction& repeat, int32_t opener) {
    const auto body = [&](Value counter) {
      copies[opener] = counter;
      copy(opener + 1, repeat.end);
    };
    if (const auto count = builder.known(repeat.operands[0]);
        count && *count <= kMostUnrolledRepeats) {
      for (int32_t done = 0; done < *count; ++done) body(builder.constant(done));
      return;
    }
    // What a later time round sets, an earlier line of the loop can read.
    for (int32_t at = opener; at < repeat.end; ++at) {
      const ir::Instruction& inner = function->code[at];
      if ((inner.op == Op::Set || inner.op == Op::Fold) && inner.operands[0].index < opener) {
        constants.erase(copies[inner.operands[0].index]);
      }
    }
    if (builder.range(repeat.operands[0]).high == 0) return;
    ++depth;
    builder.repeat(repeat.operands[0], body);
    --depth;
  }
};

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

ir::Function Grounder::ground(const ir::Function& function, std::span<const int32_t> arguments,
                              int32_t only_in, int32_t only) {
  Unroller unroller{program_,
                    &function,
                    &visited,
                    arguments,
                    only_in,
                    only,
                    &loops_,
                    &instructions_left_,
                    &memberships_,
                    {*program_, function.name},
                    std::vector<Value>(function.code.size())};
  unroller.copy(0, function.size());
  ir::Function grounded = unroller.builder.finish(unroller.result);
  ir::remove_dead_code(grounded);
  return grounded;
}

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
    return combinations(instruction);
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

std::vector<int32_t> IndexValues::combinations(const ir::Instruction& instruction) {
  std::vector<std::vector<int32_t>> options;
  int64_t count = 1;
  for (const Value operand : instruction.operands) {
    options.push_back(of(operand));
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
