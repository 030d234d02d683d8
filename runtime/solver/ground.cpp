#include "runtime/solver/ground.h"

#include <algorithm>

#include "runtime/ir/evaluate.h"
#include "runtime/passes/dead_code.h"
#include "runtime/pools/deals.h"
#include "runtime/pools/loops.h"
#include "runtime/pools/pool.h"
#include "runtime/solver/unroller.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

constexpr int32_t kMostUnrolledRepeats = 32;

}  // namespace

ir::Function Unroller::unroll() {
  if (merged == nullptr) find_homes_of_scratch();
  copy(0, function_->size());
  ir::Function grounded = builder_.finish(result_);
  ir::remove_dead_code(grounded);
  return grounded;
}

void Unroller::copy(int32_t from, int32_t to) {
  // Conditions can be nested too deeply to recurse into, as loops cannot.
  std::vector<ir::Builder::Block> open_ifs;
  for (int32_t at = from; at < to; ++at) {
    if (function_->code[at].op == Op::End) {
      close_if(open_ifs.back());
      open_ifs.pop_back();
      continue;
    }
    spend(1);
    ir::Instruction instruction = function_->code[at];
    for (Value& operand : instruction.operands) operand = copies_[operand.index];
    builder_.at(instruction.span);
    for (auto [next, end] = declared_before_.equal_range(at); next != end; ++next) {
      declare(next->second);
    }
    if (!ir::opens_block(instruction.op)) {
      copies_[at] =
          is_of_locals(instruction) ? access_locals(instruction) : copy_one(std::move(instruction));
      continue;
    }
    if (instruction.op == Op::If && builder_.known(instruction.operands[0]) != 0) {
      open_ifs.push_back(open_if(instruction.operands[0]));
      continue;
    }
    if (instruction.op == Op::Each) copy_each(instruction, at);
    if (instruction.op == Op::Repeat) copy_repeat(instruction, at);
    at = instruction.end;
  }
}

void Unroller::spend(int64_t instructions) {
  grounder_->instructions_left_ -= instructions;
  if (grounder_->instructions_left_ < 0) throw TooManyStates();
}

Value Unroller::copy_one(ir::Instruction instruction) {
  const Op op = instruction.op;
  if (op == Op::Result) return result_ = instruction.operands[0];
  if (op == Op::Draw && dealt_) return builder_.constant(*dealt_);
  if (op == Op::Parameter) return builder_.constant(arguments[instruction.subject]);
  const bool uses_local = op == Op::Get || op == Op::Set || op == Op::Fold;
  const auto held = uses_local ? constants_.find(instruction.operands[0]) : constants_.end();
  if (held != constants_.end()) {
    auto& [number, declared_at] = held->second;
    if (op == Op::Get) return builder_.constant(number);
    const auto given = builder_.known(instruction.operands[1]);
    if (given && declared_at == depth_) {
      number = op == Op::Set ? *given
                             : ir::evaluate(static_cast<Op>(instruction.detail), number, *given);
    } else {
      constants_.erase(held);
    }
  }
  const int32_t initial = instruction.subject;
  const Value copied = builder_.emit(std::move(instruction));
  if (op == Op::Local) constants_[copied] = {initial, depth_};
  return copied;
}

ir::Builder::Block Unroller::open_if(Value condition) {
  depth_ += builder_.known(condition) ? 0 : 1;
  return builder_.open_when(condition);
}

void Unroller::close_if(const ir::Builder::Block& block) {
  builder_.close(block);
  depth_ -= block.opener ? 1 : 0;
}

std::vector<int32_t> Unroller::members_of(int32_t opener, ir::Range owners) const {
  const ir::Instruction& each = function_->code[opener];
  const bool is_owned = !each.operands.empty();
  if (opener == only_in) {
    const int32_t owner = is_owned ? program_->columns[each.detail].values[only] : 0;
    return owner >= owners.low && owner <= owners.high ? std::vector{only} : std::vector<int32_t>{};
  }
  const std::tuple key(each.subject, is_owned ? each.detail : ir::kNoId,
                       is_owned ? (*function_)[each.operands[0]].range.high : 0);
  const ir::Membership& membership =
      grounder_->memberships_.try_emplace(key, *program_, *function_, each).first->second;
  std::vector<int32_t> members(membership.members.begin() + membership.starts[owners.low],
                               membership.members.begin() + membership.starts[owners.high + 1]);
  if (!owners.is_single()) std::ranges::sort(members);
  return members;
}

void Unroller::copy_each(const ir::Instruction& each, int32_t opener) {
  if (merged != nullptr) {
    builder_.turn_of_loop(each.subject, each.range.low, each.detail,
                          [&] { copy(opener + 1, each.end); });
    return;
  }
  const auto& visited = grounder_->visited;
  const Value owner = each.operands.empty() ? builder_.constant(0) : each.operands[0];
  const int32_t loop = grounder_->loops_++;
  for (const int32_t entity : members_of(opener, builder_.range(owner))) {
    const bool is_left_out = each.subject < std::ssize(visited) && !visited[each.subject].empty() &&
                             !visited[each.subject][entity];
    if (is_left_out) continue;
    builder_.at(each.span);
    builder_.turn_of_loop(each.subject, entity, loop, [&] {
      copies_[opener] = builder_.constant(entity);
      const Value is_owned =
          each.operands.empty()
              ? builder_.constant(1)
              : builder_.equals(owner, program_->columns[each.detail].values[entity]);
      if (builder_.known(is_owned) == 0) return;
      const ir::Builder::Block block = open_if(is_owned);
      copy(opener + 1, each.end);
      close_if(block);
    });
  }
}

std::optional<std::vector<int32_t>> Unroller::turns_to_unroll(int32_t opener, int32_t count) const {
  const bool minds_cards = merged != nullptr || grounder_->leaves_cards;
  const int32_t deck = minds_cards ? deck_gone_through(*program_, *function_, opener) : ir::kNoId;
  const bool is_for_later = minds_cards && merged == nullptr &&
                            (deck != ir::kNoId || draw_that_deals(*program_, *function_, opener));
  if (is_for_later) return std::nullopt;
  if (count > 1 && folds_of_like_rolls(*function_, opener)) return std::nullopt;
  const std::vector<int32_t> turns = types_left(deck, count);
  const bool is_short = std::ssize(turns) <= kMostUnrolledRepeats ||
                        (std::ssize(turns) <= kMostCountedFaces &&
                         (deck != ir::kNoId || goes_through_scratch(opener)));
  return is_short ? std::optional(turns) : std::nullopt;
}

void Unroller::copy_repeat(const ir::Instruction& repeat, int32_t opener) {
  if (merged != nullptr && copy_as_deal(repeat.operands[0], opener)) return;
  const std::optional<int32_t> count = builder_.known(repeat.operands[0]);
  const auto turns = count ? turns_to_unroll(opener, *count) : std::nullopt;
  if (!turns) {
    copy_loop(repeat.operands[0], opener);
    return;
  }
  for (const int32_t turn : *turns) {
    copies_[opener] = builder_.constant(turn);
    copy(opener + 1, repeat.end);
  }
}

void Unroller::copy_loop(Value count, int32_t opener) {
  const int32_t end = function_->code[opener].end;
  // What a later time round sets, an earlier line of the loop can read.
  for (int32_t at = opener; at < end; ++at) {
    const ir::Instruction& inner = function_->code[at];
    if (ir::sets_local(inner.op) && inner.operands[0].index < opener) {
      constants_.erase(copies_[inner.operands[0].index]);
    }
    if (inner.op != Op::Store || !is_of_locals(inner)) continue;
    for (const Value local : locals_.at(inner.subject)) constants_.erase(local);
  }
  if (builder_.range(count).high == 0) return;
  ++depth_;
  builder_.repeat(count, [&](Value counter) {
    copies_[opener] = counter;
    copy(opener + 1, end);
  });
  --depth_;
}

ir::Function Grounder::ground(const ir::Function& function, std::span<const int32_t> arguments,
                              int32_t only_in, int32_t only) {
  Unroller unroller(*this, function);
  unroller.arguments = arguments;
  unroller.only_in = only_in;
  unroller.only = only;
  return unroller.unroll();
}

std::vector<ir::Function> Grounder::ground_sequence() {
  std::vector<ir::Function> grounded;
  grounded.reserve(program_->steps.size() + 2);
  for (const ir::Function* function : program_->sequence()) grounded.push_back(ground(*function));
  return grounded;
}

ir::Function Grounder::unroll_cards(const ir::Function& function, const MergedCards& merged) {
  Unroller unroller(*this, function);
  unroller.merged = &merged;
  return unroller.unroll();
}

}  // namespace muster::solver
