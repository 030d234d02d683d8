#include "runtime/ir/builder.h"

#include <algorithm>
#include <utility>

#include "runtime/ir/evaluate.h"

namespace muster::ir {

Builder::Builder(const Program& program, std::string name, Budget* budget)
    : program_(&program), budget_(budget) {
  function_.name = std::move(name);
}

/// This covers the data that the passes and the engines go through for the instruction, too.
void Builder::pay_for(const Instruction& instruction) {
  if (budget_ == nullptr) return;
  int64_t values = std::ssize(instruction.operands);
  if (instruction.op == Op::Lookup || instruction.op == Op::Total)
    values += range(instruction.operands[0]).width();
  if (instruction.op == Op::Face) values += program_->dice[instruction.subject].throws();
  if (instruction.op == Op::Each)
    values += int64_t{4} * program_->kinds[instruction.subject].size();
  if (instruction.op == Op::Band) {
    for (const auto& row : program_->bands[instruction.subject].rows) values += 8 * std::ssize(row);
  }
  budget_->spend(1, span_);
  budget_->spend_on_values(values, span_);
}

Value Builder::emit(Instruction instruction) {
  pay_for(instruction);
  if (placeholder_ && instruction.op != Op::Say) {
    placeholder_was_used_ |= std::ranges::count(instruction.operands, placeholder_) > 0;
  }
  if (is_pure(instruction.op)) return emit_pure(std::move(instruction));
  if (instruction.op == Op::Check) {
    const Range given = range(instruction.operands[0]);
    Range& allowed = instruction.range;
    if (allowed.contains(given)) return instruction.operands[0];
    if (given.low <= allowed.high && allowed.low <= given.high) {
      allowed = {std::max(given.low, allowed.low), std::min(given.high, allowed.high),
                 given.optional && allowed.optional};
    }
  }
  return push(std::move(instruction));
}

Value Builder::push(Instruction instruction) {
  instruction.span = span_;
  return {append(function_.code, std::move(instruction))};
}

Value Builder::emit_pure(Instruction instruction) {
  if (!instruction.operands.empty()) {
    std::vector<Range> ranges;
    ranges.reserve(instruction.operands.size());
    for (const Value operand : instruction.operands) ranges.push_back(range(operand));
    instruction.range = range_of(*program_, instruction, ranges);
  }
  if (instruction.op != Op::Constant && instruction.range.is_single()) {
    return constant(instruction.range.low);
  }
  if (const Value simpler = simpler_form(instruction)) return simpler;

  PureKey key{instruction.op, instruction.subject, instruction.detail, instruction.operands};
  const auto [entry, is_new] = shared_.try_emplace(std::move(key));
  if (is_new) {
    entry->second = push(std::move(instruction));
    shared_in_order_.push_back(entry);
  }
  return entry->second;
}

/// An operand that the instruction would only pass on, if there is one.
Value Builder::simpler_form(const Instruction& instruction) const {
  if (instruction.operands.empty()) return {};
  const Value a = instruction.operands.front();
  const Value b = instruction.operands.back();
  const auto without = [&](int32_t identity) {
    if (known(a) == identity) return b;
    return known(b) == identity ? a : Value{};
  };
  switch (instruction.op) {
    case Op::Add:
    case Op::Or: return without(0);
    case Op::Multiply:
    case Op::And: return without(1);
    case Op::Subtract: return known(b) == 0 ? a : Value{};
    case Op::Divide: return known(b) == 1 ? a : Value{};
    case Op::Not: return function_[a].op == Op::Not ? function_[a].operands[0] : Value{};
    case Op::Select:
      if (known(a) == 1) return instruction.operands[1];
      return known(a) == 0 || instruction.operands[1] == b ? b : Value{};
    default: return {};
  }
}

Value Builder::constant(int32_t number) {
  return emit({.op = Op::Constant, .subject = number, .range = Range::exactly(number)});
}

Value Builder::parameter(int32_t number, Range range) {
  return emit({.op = Op::Parameter, .subject = number, .range = range});
}

Value Builder::turn(Range range) {
  // The detail keeps a turn that may be the set-up from being shared with one that cannot.
  return emit({.op = Op::Turn, .detail = range.low, .range = range});
}

Value Builder::apply(Op op, std::vector<Value> operands) {
  return emit({.op = op, .operands = std::move(operands)});
}

Value Builder::lookup(int32_t column, Value index) {
  return emit({.op = Op::Lookup, .operands = {index}, .subject = column});
}

Value Builder::load(int32_t variable, Value index) {
  const Range range = program_->variables[variable].range;
  return emit({.op = Op::Load, .operands = {index}, .subject = variable, .range = range});
}

void Builder::store(int32_t variable, Value index, Value value) {
  emit({.op = Op::Store, .operands = {index, value}, .subject = variable});
}

Value Builder::check(Value value, Range allowed, int32_t fault) {
  return emit({.op = Op::Check, .operands = {value}, .subject = fault, .range = allowed});
}

Value Builder::local(int32_t initial, std::optional<Range> range) {
  return emit(
      {.op = Op::Local, .subject = initial, .range = range.value_or(Range::exactly(initial))});
}

Value Builder::get(Value local) {
  if (range(local).is_single()) return constant(range(local).low);
  return emit({.op = Op::Get, .operands = {local}, .range = range(local)});
}

void Builder::widen(Value local, Range range) {
  if (local.index < discarding_from_) return;
  Range& held = function_.code[local.index].range;
  held = held.joined(range);
}

void Builder::set(Value local, Value value) {
  widen(local, range(value));
  emit({.op = Op::Set, .operands = {local, value}});
}

void Builder::fold(Op op, Value local, Value value) {
  if (op != Op::Add) widen(local, range(value));
  emit({.op = Op::Fold, .operands = {local, value}, .detail = static_cast<int32_t>(op)});
}

Builder::Block Builder::open(Instruction opener) {
  pay_for(opener);
  const Value start = push(std::move(opener));
  return {.opener = start, .counter = start};
}

Builder::Block Builder::open_discarded() {
  const Mark start = mark();
  discarding_from_ = start.size;
  return {.discarded = start};
}

Builder::Block Builder::open_when(Value condition) {
  if (known(condition) == 1) return {};
  if (known(condition) == 0) return open_discarded();
  return open({.op = Op::If, .operands = {condition}});
}

Builder::Block Builder::counting_zero(Block block) {
  block.counter = constant(0);
  return block;
}

Builder::Block Builder::open_each(int32_t kind) {
  const int32_t count = program_->kinds[kind].size();
  if (count <= 1) return counting_zero(open_when(constant(count)));
  return open({.op = Op::Each, .subject = kind, .range = Range::indices(count)});
}

Builder::Block Builder::open_each_owned(int32_t kind, int32_t column, Value owner) {
  placeholder_was_used_ |= owner == placeholder_;
  std::vector<int32_t> visited;
  for (int32_t entity = 0; entity < program_->kinds[kind].size(); ++entity) {
    if (range(owner).contains(program_->columns[column].values[entity])) visited.push_back(entity);
  }
  if (visited.empty()) {
    pay_for({.op = Op::Each, .subject = kind});
    return counting_zero(open_discarded());
  }
  const Range entities{visited.front(), visited.back()};
  const Block block = open(
      {.op = Op::Each, .operands = {owner}, .subject = kind, .detail = column, .range = entities});
  // Inside the loop, the entity's owner needs no looking up.
  shared_[{Op::Lookup, column, 0, {block.counter}}] = owner;
  return block;
}

void Builder::close_each_owned(const Block& block, int32_t column) {
  if (block.opener) shared_.erase({Op::Lookup, column, 0, {block.counter}});
  close(block);
}

Builder::Block Builder::open_repeat(Value count) {
  if (range(count).high <= 1) return counting_zero(open_when(equals(count, 1)));
  return open({.op = Op::Repeat, .operands = {count}, .range = Range::indices(range(count).high)});
}

Builder::Block Builder::open_turn_of_loop(int32_t kind, int32_t entity, int32_t loop) {
  return open({.op = Op::Each, .subject = kind, .detail = loop, .range = Range::exactly(entity)});
}

void Builder::close(const Block& block) {
  if (block.discarded) go_back(*block.discarded);
  if (!block.opener) return;
  const Value end = push({.op = Op::End});
  function_.code[block.opener.index].end = end.index;
  forget_from(block.opener.index);
}

Builder::Block Builder::open_guard(Value condition) {
  if (known(condition) == 1) return {};
  if (known(condition) == 0) return open_discarded();
  // The local for the value comes straight before the opener.
  local(0);
  return {.opener = push({.op = Op::If, .operands = {condition}})};
}

Value Builder::close_guard(const Block& block, Value value) {
  if (block.discarded) {
    const int32_t stand_in = range(value).low;
    close(block);
    return constant(stand_in);
  }
  if (!block.opener) return value;
  const Value holder{block.opener.index - 1};

  // Ranges hold whatever the condition, so code without effects or loops is safe to run anyway.
  auto& code = function_.code;
  if (std::none_of(code.begin() + block.opener.index + 1, code.end(), [](const Instruction& inner) {
        return has_effect(inner.op) || opens_block(inner.op);
      })) {
    code[holder.index] = code[block.opener.index] = {};
    return value;
  }
  code[holder.index].range = range(value);
  code[holder.index].subject = range(value).low;
  set(holder, value);
  close(block);
  return get(holder);
}

void Builder::go_back(Mark mark) {
  discarding_from_ = mark.discarding_from;
  forget_from(mark.size);
  function_.code.resize(mark.size);
}

void Builder::forget_from(int32_t index) {
  while (!shared_in_order_.empty() && shared_in_order_.back()->second.index >= index) {
    shared_.erase(shared_in_order_.back());
    shared_in_order_.pop_back();
  }
}

std::optional<int32_t> Builder::known(Value value) const {
  const Instruction& instruction = function_[value];
  return instruction.op == Op::Constant ? std::optional(instruction.subject) : std::nullopt;
}

Value Builder::placeholder(Range range) {
  return placeholder_ =
             push({.op = Op::Get, .operands = {local(range.low, range)}, .range = range});
}

Function Builder::finish(Value result) {
  return result ? finish_with({result}) : std::move(function_);
}

Function Builder::finish_with(std::vector<Value> results) {
  const Range first = range(results.front());
  emit({.op = Op::Result, .operands = std::move(results), .range = first});
  return std::move(function_);
}

}  // namespace muster::ir
