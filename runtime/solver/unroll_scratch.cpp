// Small scratch variables, which become locals.
#include <algorithm>

#include "runtime/pools/pool.h"
#include "runtime/solver/unroller.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

/// A list has to be shorter than a tally, since its places are seldom known before play.
constexpr int32_t kMostNotesAsLocals = 16;

}  // namespace

void Unroller::find_homes_of_scratch() {
  for (const auto& [variable, accesses] : scratch_accesses(*program_, *function_)) {
    if (!grounder_->can_be_locals(variable)) continue;
    if (!structure_) structure_.emplace(*function_);
    const std::vector<int32_t>& parents = structure_->parents;
    int32_t first = accesses.front();
    while (!structure_->is_inside(accesses.back(), parents[first])) first = parents[first];
    declared_before_.emplace(first, variable);
    locals_[variable] = {};
  }
}

bool Unroller::is_of_locals(const ir::Instruction& instruction) const {
  return (instruction.op == Op::Load || instruction.op == Op::Store) &&
         locals_.contains(instruction.subject);
}

void Unroller::declare(int32_t variable) {
  const ir::Variable& scratch = program_->variables[variable];
  spend(scratch.size());
  std::vector<Value>& locals = locals_[variable];
  locals.clear();
  for (const int32_t initial : scratch.initial) {
    locals.push_back(copy_one({.op = Op::Local, .subject = initial, .range = scratch.range}));
  }
}

Value Unroller::access_locals(const ir::Instruction& access) {
  const std::vector<Value>& locals = locals_.at(access.subject);
  const Value index = access.operands[0];
  const ir::Range slots = builder_.range(index);
  const auto held = [&](int32_t slot) {
    const ir::Range range = program_->variables[access.subject].range;
    return copy_one({.op = Op::Get,
                     .operands = {locals[slot]},
                     .range = access.op == Op::Load ? access.range : range});
  };
  spend(4 * (slots.width() - 1));
  Value found;
  for (int32_t slot = slots.low; slot <= slots.high; ++slot) {
    const Value is_it = builder_.equals(index, slot);
    if (access.op == Op::Load) {
      found = found ? builder_.select(is_it, held(slot), found) : held(slot);
    } else {
      const Value given = builder_.select(is_it, access.operands[1], held(slot));
      copy_one({.op = Op::Set, .operands = {locals[slot], given}});
    }
  }
  return found;
}

bool Unroller::goes_through_scratch(int32_t opener) const {
  const auto body =
      std::span(function_->code).first(function_->code[opener].end).subspan(opener + 1);
  const auto uses_counter = [&](const ir::Instruction& instruction) {
    return std::ranges::count(instruction.operands, Value{opener}) > 0;
  };
  const auto only_clears = [&](const ir::Instruction& instruction) {
    return instruction.op == Op::Constant || instruction.op == Op::Store;
  };
  return std::ranges::any_of(body, uses_counter) &&
         (std::ranges::all_of(body, only_clears) ||
          std::ranges::any_of(body, [&](const auto& each) { return is_of_locals(each); }));
}

bool Grounder::can_be_locals(int32_t variable) {
  if (!can_be_locals_.empty()) return can_be_locals_[variable];
  for (const ir::Variable& scratch : program_->variables) {
    can_be_locals_.push_back(
        scratch.size() <= (scratch.range.may_be_none() ? kMostNotesAsLocals : kMostCountedFaces));
  }
  std::vector<const ir::Function*> functions = program_->sequence();
  for (const ir::Measure& measure : program_->measures) functions.push_back(&measure.function);
  std::vector<bool> is_used(can_be_locals_.size());
  for (const ir::Function* function : functions) {
    for (const auto& [used, accesses] : scratch_accesses(*program_, *function)) {
      const auto draws = [&](int32_t at) { return function->code[at].op == Op::Draw; };
      if (is_used[used] || std::ranges::any_of(accesses, draws)) can_be_locals_[used] = false;
      is_used[used] = true;
    }
  }
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& choice : function->code) {
      const int32_t options =
          choice.op == Op::Choose ? program_->choices[choice.subject].options : ir::kNoId;
      if (options != ir::kNoId) can_be_locals_[options] = false;
    }
  }
  return can_be_locals_[variable];
}

}  // namespace muster::solver
