#include "runtime/planes/loop_body.h"

#include <algorithm>

#include "runtime/planes/diagrams.h"

namespace muster::planes {
namespace {

using ir::Op;

/// Each write is set against every instruction.
constexpr int32_t kLongestBody = 600;

bool touches_slot(Op op) { return op == Op::Load || op == Op::Store; }
bool touches_local(Op op) { return op == Op::Get || ir::sets_local(op); }

}  // namespace

std::optional<EntityBlock> EntityBlock::at(const ir::Program& program, const ir::Function& function,
                                           int32_t opener) {
  const ir::Instruction& block = function.code[opener];
  if (block.op == Op::Each) return EntityBlock{opener, block.subject, {opener}};
  if (block.op != Op::If || block.end - opener > kLongestBody) return std::nullopt;
  for (int32_t at = opener + 1; at < block.end; ++at) {
    const ir::Instruction& access = function.code[at];
    if (!touches_slot(access.op)) continue;
    const int32_t kind = program.variables[access.subject].kind;
    const ir::Value index = access.operands[0];
    if (kind != ir::kNoId && program.variables[access.subject].width == 1 &&
        !function[index].range.is_single() && !ir::opens_block(function[index].op))
      return EntityBlock{opener, kind, index};
  }
  return std::nullopt;
}

LoopBody::LoopBody(const ir::Function& function, const EntityBlock& block)
    : function_(&function),
      opener_(block.opener),
      entity_(block.entity),
      end_(function.code[opener_].end) {
  const int32_t opener = opener_;
  if (end_ - opener > kLongestBody) throw Unsliceable();
  parts_.resize(end_ - opener);
  for (int32_t at = opener + 1; at < end_; ++at) {
    const Op op = function.code[at].op;
    if (op == Op::Each || op == Op::Repeat || op == Op::Draw) throw Unsliceable();
    if (op == Op::Store || ir::sets_local(op)) writes_.push_back(at);
  }
  for (int32_t at = opener + 1; at < end_; ++at) parts_[at - opener] = part_of(at);
  if (block.is_for_one() && part(entity_) != Part::Shared) throw Unsliceable();
  mark_firsts();
  for (const int32_t write : writes_) {
    for (int32_t at = opener + 1; at < end_; ++at) {
      if (meet(function.code[write], function.code[at]) && !can_share(write, at))
        throw Unsliceable();
    }
  }
}

bool LoopBody::meet(const ir::Instruction& a, const ir::Instruction& b) const {
  if (touches_slot(a.op) && touches_slot(b.op)) return a.subject == b.subject;
  return touches_local(a.op) && touches_local(b.op) && a.operands[0] == b.operands[0] &&
         a.operands[0].index < opener_;
}

LoopBody::Part LoopBody::part_of(int32_t at) const {
  const ir::Instruction& instruction = function_->code[at];
  const Op op = instruction.op;
  if (!std::ranges::all_of(instruction.operands, [&](ir::Value operand) {
        return operand != entity_ && part(operand) == Part::Shared;
      }))
    return Part::Own;
  if (op == Op::Store || op == Op::Set) return Part::Once;
  if (op != Op::Load && op != Op::Get) return ir::is_pure(op) ? Part::Shared : Part::Own;
  const auto changes_it = [&](int32_t write) { return meet(function_->code[write], instruction); };
  return std::ranges::any_of(writes_, changes_it) ? Part::Own : Part::Shared;
}

/// Finds `if local is none { local = entity }`.
void LoopBody::mark_firsts() {
  const ir::Function& function = *function_;
  for (const int32_t at : writes_) {
    const ir::Instruction& set = function.code[at];
    const ir::Instruction& block = function.code[at - 1];
    if (set.op != Op::Set || set.operands[0].index > opener_ || set.operands[1] != entity_ ||
        block.op != Op::If || block.end != at + 1 || function[block.operands[0]].op != Op::Equal)
      continue;
    const ir::Value test = block.operands[0];
    const ir::Value got = function[test].operands[0];
    if (got.index < opener_ || function[got].op != Op::Get || !meet(function[got], set) ||
        !function[function[test].operands[1]].range.only_none())
      continue;
    parts_[got.index - opener_] = parts_[test.index - opener_] = Part::TestOfFirst;
    parts_[at - 1 - opener_] = parts_[at - opener_] = Part::First;
  }
}

bool LoopBody::can_share(int32_t write, int32_t other) const {
  const ir::Instruction& a = function_->code[write];
  const ir::Instruction& b = function_->code[other];
  if (a.op == Op::Fold) return b.op == Op::Fold && a.detail == b.detail;
  if (part({write}) == Part::First) return write == other || part({other}) == Part::TestOfFirst;
  if (part({write}) == Part::Once)
    return part({other}) == Part::Once && a.operands[1] == b.operands[1];
  return a.op == Op::Store && a.operands[0] == entity_ && b.operands[0] == entity_;
}

}  // namespace muster::planes
