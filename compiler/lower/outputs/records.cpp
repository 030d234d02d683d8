#include "compiler/lower/outputs/records.h"

#include <algorithm>
#include <array>

#include "compiler/outline/record_names.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {

using ir::Op;
using ir::Value;

int32_t Records::add(Record record, Span span) {
  const ir::Program& program = model_->program;
  const bool counts = record.sort == Record::Sort::CountOfTurns;
  const size_t slots =
      record.kind == ir::kNoId ? 1 : std::max(program.kinds[record.kind].size(), 1);
  model_->effort.budget.spend(
      int64_t{std::ssize(program.steps)} * (record.condition.size() + record.value.size()) / 2,
      span);
  const std::string name =
      fmt::format("{}{}", kRecordPrefix, std::ranges::count_if(program.variables, is_record) + 1);
  const auto can_fault = [](const ir::Function& function) {
    return std::ranges::count(function.code, Op::Check, &ir::Instruction::op) > 0;
  };
  if (can_fault(record.condition) || can_fault(record.value)) {
    record.checked = model_->storage.add_variable({.name = name + std::string(kCheckedValues),
                                                   .range = {-INT32_MAX, INT32_MAX, true},
                                                   .initial = {ir::kNone}},
                                                  span);
  }
  record.variable = model_->storage.add_variable(
      {.name = name,
       .kind = record.kind,
       .range = counts ? ir::Range{0, program.turns} : record.value.code.back().range.or_none(),
       .initial = std::vector(slots, counts ? 0 : ir::kNone)},
      span);
  return records_.emplace_back(std::move(record)).variable;
}

void Records::fill(ir::Builder& builder, const Record& record) const {
  const auto note_check = [&](const ir::Instruction& instruction) -> std::optional<Value> {
    if (instruction.op == Op::Check)
      builder.store(record.checked, builder.constant(0), instruction.operands[0]);
    return std::nullopt;
  };
  const auto fill_slot = [&](Value slot) {
    const auto result_of = [&](const ir::Function& function) {
      return ir::copy_into(builder, function, std::array{slot}, note_check);
    };
    const Value held = builder.load(record.variable, slot);
    if (record.sort == Record::Sort::CountOfTurns) {
      const Value more = builder.apply(Op::Add, {held, result_of(record.condition)});
      builder.store(record.variable, slot,
                    builder.apply(Op::Minimum, {more, builder.constant(model_->program.turns)}));
      return;
    }
    builder.when(builder.equals(held, ir::kNone), [&] {
      builder.when(result_of(record.condition),
                   [&] { builder.store(record.variable, slot, result_of(record.value)); });
    });
  };
  if (record.kind == ir::kNoId) {
    fill_slot(builder.constant(0));
  } else {
    builder.each(record.kind, fill_slot);
  }
}

/// A turn in which the game ends is closed by the finish: before its rules for a count, as the
/// ruleset's own counts are, and after them for the rest.
void Records::weave_into(ir::Function& function, bool is_finish, bool is_last_step) const {
  const ir::Program& program = model_->program;
  ir::Builder builder(program, function.name);
  const auto is_over = [&] {
    const Value first = builder.constant(0);
    return program.over == ir::kNoId ? first : builder.load(program.over, first);
  };
  const auto fill_if = [&](Value condition, const Record& record) {
    builder.when(condition, [&] { fill(builder, record); });
  };
  for (const Record& record : records_) {
    if (is_finish && record.sort == Record::Sort::CountOfTurns) fill_if(is_over(), record);
  }
  ir::copy_into(builder, function);
  for (const Record& record : records_) {
    const bool counts = record.sort == Record::Sort::CountOfTurns;
    if (record.sort == Record::Sort::FirstPhase || (is_finish && !counts)) {
      fill(builder, record);
    } else if (is_last_step) {
      const Value is_last_turn =
          counts ? builder.constant(0)
                 : builder.equals(builder.turn({1, program.turns}), program.turns);
      fill_if(builder.negate(builder.apply(Op::Or, {is_over(), is_last_turn})), record);
    }
  }
  function = builder.finish();
  ir::remove_dead_code(function);
}

void Records::weave() const {
  if (records_.empty()) return;
  ir::Program& program = model_->program;
  // Every phase has them, since the players of an attended game can change anything before any.
  for (ir::Step& step : program.steps) {
    if (!step.assumed) weave_into(step.function, false, &step == &program.steps.back());
  }
  weave_into(program.finish, true, false);
}

}  // namespace muster
