#include "runtime/passes/prepare.h"

#include <vector>

#include "runtime/ir/verify.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"
#include "runtime/passes/fixed_values.h"
#include "runtime/passes/listed_values.h"
#include "runtime/passes/narrow_loops.h"
#include "runtime/passes/observe_measures.h"
#include "runtime/passes/prove_checks.h"
#include "runtime/passes/twin_branches.h"
#include "runtime/passes/unused_data.h"

namespace muster::ir {
namespace {

void rewrite_all(Program& program,
                 const std::function<std::optional<Value>(Builder&, const Instruction&)>& rewrite) {
  for (Function* function : program.all_functions()) {
    Builder builder(program, function->name);
    const auto results = copy_for_results(
        builder, *function, {},
        [&](const Instruction& instruction) { return rewrite(builder, instruction); });
    *function = results.empty() ? builder.finish() : builder.finish_with(results);
    remove_dead_code(*function);
  }
}

/// Returns whether it found any, since removing one can expose another.
bool remove_some_idle_state(Program& program, const std::vector<bool>& is_known,
                            std::vector<int32_t>& constants) {
  std::vector<bool> read(program.variables.size());
  std::vector<bool> written(program.variables.size());
  std::vector<bool> loaded(program.variables.size());
  for (const Function* function : program.all_functions()) {
    for (const Instruction& instruction : function->code) {
      if (instruction.op == Op::Load) {
        read[instruction.subject] = loaded[instruction.subject] = true;
      }
      if (instruction.op == Op::Draw) read[instruction.subject] = true;
      if (instruction.op == Op::Store) written[instruction.subject] = true;
    }
  }
  if (program.over != kNoId) read[program.over] = true;

  bool found = false;
  std::vector<int32_t> columns(program.variables.size(), kNoId);
  for (size_t id = 0; id < columns.size(); ++id) {
    if (loaded[id] && !written[id] && is_known[id]) {
      constants.push_back(static_cast<int32_t>(id));
      columns[id] =
          append(program.columns, {program.variables[id].name, program.variables[id].initial});
    }
    found |= columns[id] != kNoId || (written[id] && !read[id]);
  }
  if (!found) return false;

  rewrite_all(program,
              [&](Builder& builder, const Instruction& instruction) -> std::optional<Value> {
                if (instruction.op == Op::Store && !read[instruction.subject]) return Value{};
                if (instruction.op == Op::Load && columns[instruction.subject] != kNoId) {
                  return builder.lookup(columns[instruction.subject], instruction.operands[0]);
                }
                return std::nullopt;
              });
  return true;
}

}  // namespace

void remove_audience(Program& program) {
  rewrite_all(program, [](Builder&, const Instruction& instruction) -> std::optional<Value> {
    if (instruction.op == Op::Say) return Value{};
    if (instruction.op == Op::Choose) return instruction.operands[1];
    return std::nullopt;
  });
}

Program prepare_for_watching(Program program) {
  observe_measures(program, Judging::EveryPhase);
  verify(program);
  return program;
}

Program prepare_attended(Program program) {
  observe_measures(program, Judging::WhereRulesChangeInputs);
  narrow_loops(program);
  verify(program);
  return program;
}

Program prepare_unattended(Program program) {
  program.entries.clear();
  return without_audience(std::move(program));
}

Program without_audience(Program program) {
  remove_audience(program);
  remove_idle_state(program, std::vector<bool>(program.variables.size(), true));
  return program;
}

std::vector<int32_t> remove_idle_state(Program& program, const std::vector<bool>& is_known) {
  // Each round goes through the whole program, and a long chain of idle state is harmless.
  constexpr int32_t kMostRounds = 12;
  std::vector<int32_t> constants;
  for (int32_t round = 0;
       round < kMostRounds && remove_some_idle_state(program, is_known, constants); ++round) {
  }
  return constants;
}

void shorten_for_batches(Program& program) {
  join_twin_branches(program);
  store_listed_values(program);
  tabulate_fixed_values(program);
  narrow_loops(program);
}

Program prepare_for_batches(Program program) {
  program = prepare_unattended(std::move(program));
  observe_measures(program, Judging::WhereInputsChange);
  shorten_for_batches(program);
  remove_unused_data(program, true);
  prove_checks(program);
  verify(program);
  return program;
}

}  // namespace muster::ir
