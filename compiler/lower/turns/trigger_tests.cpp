#include "compiler/lower/turns/trigger_tests.h"

#include <algorithm>

#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

bool is_of_events_alone(const Triggers::Term& term) {
  return term.happening || (term.written->is<form::And, form::Or>() &&
                            std::ranges::all_of(term.parts, is_of_events_alone));
}

}  // namespace

void TriggerTests::lower(const Model& model, const Triggers& triggers, Steps& steps) {
  triggers.each_term([&](const Triggers::Gate& gate, const Triggers::Term& term) {
    if (!term.written->is<form::When, form::Delayed>()) return;
    Emitter emitter = steps.emitter_for(ir::kNoId, Purpose::Rule);
    emitter.rule = "a trigger";
    triggers.refresh(emitter, gate, term);
    ir::Function function = emitter.ir.finish();
    ir::remove_dead_code(function);

    const size_t number = tests_.size();
    for (const ir::Instruction& instruction : function.code) {
      if (instruction.op != ir::Op::Load) continue;
      std::vector<size_t>& readers = readers_[instruction.subject];
      if (model.program.variables[instruction.subject].role != ir::Variable::Role::Scratch) {
        readers.push_back(number);
      }
    }
    if (term.parts.empty() || !is_of_events_alone(term.parts.front())) can_go_stale_.insert(number);
    tests_.push_back({std::move(function), term.variable});
  });
}

void TriggerTests::write_all(ir::Builder& ir) const {
  for (const Test& test : tests_) ir::copy_into(ir, test.function);
}

void TriggerTests::write_after(ir::Builder& ir, const std::set<int32_t>& stored,
                               bool& are_stale) const {
  std::set<size_t> due;
  const auto note_change = [&](int32_t variable) {
    const auto readers = readers_.find(variable);
    if (readers == readers_.end()) return;
    if (std::exchange(are_stale, false)) due = can_go_stale_;
    due.insert(readers->second.begin(), readers->second.end());
  };
  std::ranges::for_each(stored, note_change);
  // Inner terms come first, so a test adds only later ones.
  for (auto next = due.begin(); next != due.end(); next = due.upper_bound(*next)) {
    ir::copy_into(ir, tests_[*next].function);
    note_change(tests_[*next].variable);
  }
}

}  // namespace muster
