#include "runtime/rows/row_program.h"

#include <algorithm>
#include <set>

#include "runtime/ir/verify.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"
#include "runtime/passes/unused_data.h"

namespace muster::ir {
namespace {

/// A query that draws cards or marks candidates must not leave that for the next row.
void restore_what_is_written(Builder& builder, Program& program, const Function& query) {
  std::set<int32_t> written;
  for (const Instruction& instruction : query.code) {
    if (instruction.op == Op::Store) written.insert(instruction.subject);
    if (instruction.op == Op::Draw) written.insert(instruction.subject);
  }
  for (const int32_t id : written) {
    const Variable& variable = program.variables[id];
    const int32_t initial = append(program.columns, {variable.name, variable.initial});
    builder.repeat(builder.constant(variable.size()),
                   [&](Value slot) { builder.store(id, slot, builder.lookup(initial, slot)); });
  }
}

}  // namespace

Program program_for_rows(Program program, int32_t entry, const std::vector<RowInput>& inputs) {
  const Function query = std::move(program.entries[entry].function);
  Builder builder(program, query.name);
  restore_what_is_written(builder, program, query);
  const auto results = copy_for_results(
      builder, query, {}, [&](const Instruction& instruction) -> std::optional<Value> {
        const auto input = std::ranges::find_if(inputs, [&](const RowInput& each) {
          return each.op == instruction.op && each.subject == instruction.subject;
        });
        if (input == inputs.end()) return std::nullopt;
        return input->column == kNoId ? builder.constant(input->range.low)
                                      : builder.parameter(input->column, input->range);
      });
  program.entries = {
      {Entry::Role::Query, program.entries[entry].name, builder.finish_with(results)}};
  remove_dead_code(program.entries.front().function);

  program.setup = program.finish = {};
  program.steps.clear();
  program.measures.clear();
  program.has_given = false;
  program.over = program.first_side = program.attended = kNoId;
  remove_unused_data(program, true);
  verify(program);
  return program;
}

int32_t count_words(const Function& function, int32_t limit) {
  std::vector<int64_t> times{1};
  int64_t words = 0;
  for (const Instruction& instruction : function.code) {
    if (is_chance(instruction.op)) words += times.back();
    if (instruction.op == Op::End) times.pop_back();
    if (!opens_block(instruction.op)) continue;
    const int64_t rounds = instruction.op == Op::If ? 1 : instruction.range.width();
    times.push_back(std::min<int64_t>(times.back() * rounds, limit));
  }
  return static_cast<int32_t>(std::min<int64_t>(words, limit));
}

}  // namespace muster::ir
