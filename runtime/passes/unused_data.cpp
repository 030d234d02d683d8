#include "runtime/passes/unused_data.h"

#include <algorithm>
#include <utility>

namespace muster::ir {
namespace {

/// Keeps the items that a reference names or that `is_kept` likes, and updates the references.
/// Gives their old ids.
template <class Item, class IsKept>
std::vector<int32_t> compact(std::vector<Item>& items, const std::vector<int32_t*>& references,
                             const IsKept& is_kept) {
  std::vector<bool> used(items.size());
  for (const int32_t* reference : references) {
    if (*reference != kNoId) used[*reference] = true;
  }
  std::vector<Item> kept;
  std::vector<int32_t> old_ids;
  std::vector<int32_t> new_ids(items.size());
  for (size_t id = 0; id < items.size(); ++id) {
    if (!used[id] && !is_kept(items[id])) continue;
    new_ids[id] = append(kept, std::move(items[id]));
    old_ids.push_back(static_cast<int32_t>(id));
  }
  for (int32_t* reference : references) {
    if (*reference != kNoId) *reference = new_ids[*reference];
  }
  items = std::move(kept);
  return old_ids;
}

using Subject = Operation::Subject;

std::vector<int32_t*> subjects_of(Program& program, Subject sort) {
  std::vector<int32_t*> subjects;
  for (Function* function : program.all_functions()) {
    for (Instruction& instruction : function->code) {
      if (operation(instruction.op).subject == sort) subjects.push_back(&instruction.subject);
      if (sort == Subject::Column && instruction.op == Op::Each && !instruction.operands.empty()) {
        subjects.push_back(&instruction.detail);
      }
    }
  }
  return subjects;
}

}  // namespace

std::vector<int32_t> remove_unused_data(Program& program, bool state_too) {
  const auto never = [](const auto&) { return false; };
  compact(program.bands, subjects_of(program, Subject::Bands), never);
  compact(program.choices, subjects_of(program, Subject::Choice), never);

  std::vector<int32_t*> variables = subjects_of(program, Subject::Variable);
  variables.insert(variables.end(), {&program.over, &program.first_side, &program.attended});
  for (Choice& choice : program.choices) variables.push_back(&choice.options);
  for (Measure& measure : program.measures) variables.push_back(&measure.variable);
  std::vector<int32_t> old_ids =
      compact(program.variables, variables, [&](const Variable& variable) {
        return !state_too && variable.role != Variable::Role::Scratch;
      });

  std::vector<int32_t*> columns = subjects_of(program, Subject::Column);
  for (Variable& variable : program.variables) columns.push_back(&variable.known_to);
  compact(program.columns, columns, never);
  return old_ids;
}

}  // namespace muster::ir
