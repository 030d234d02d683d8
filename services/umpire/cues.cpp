#include "services/umpire/cues.h"

#include <algorithm>
#include <set>

#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

using ir::Op;

bool is_fact(const Outline& outline, int32_t variable) {
  return std::ranges::any_of(outline.fields, [&](const Outline::Field& field) {
    return field.variable == variable && field.role == Outline::Field::Role::Fact;
  });
}

/// What is left of a function, given the turn and the public values that it cannot change.
std::set<int32_t> subjects_left(const Session& session, const ir::Function& function, Op op) {
  const ir::Program& program = session.program();
  ir::Builder builder(program, "");
  ir::copy_into(builder, function, {},
                [&](const ir::Instruction& read) -> std::optional<ir::Value> {
                  if (read.op == Op::Turn) {
                    return builder.constant(
                        std::clamp(session.game().turn(), read.range.low, read.range.high));
                  }
                  if (read.op != Op::Load) return std::nullopt;
                  const auto slot = builder.known(read.operands[0]);
                  if (!slot || program.variables[read.subject].known_to != ir::kNoId ||
                      is_fact(session.rules()->outline(), read.subject)) {
                    return std::nullopt;
                  }
                  const int32_t value = session.game().slots(read.subject)[*slot];
                  const bool may_change =
                      std::ranges::any_of(function.code, [&](const ir::Instruction& store) {
                        return store.op == Op::Store && store.subject == read.subject &&
                               function[store.operands[1]].range != ir::Range::exactly(value);
                      });
                  return may_change ? std::nullopt : std::optional(builder.constant(value));
                });
  ir::Function left = builder.finish();
  ir::remove_dead_code(left);
  std::set<int32_t> subjects;
  for (const ir::Instruction& instruction : left.code) {
    if (instruction.op == op) subjects.insert(instruction.subject);
  }
  return subjects;
}

bool is_time_for_events(const Session& session) {
  // The program as it was compiled has no code for measures in its steps.
  const std::vector<ir::Step>& steps = session.rules()->program().steps;
  const int32_t place = session.game().place();
  if (place < 1 || place > std::ssize(steps)) return false;
  const auto is_idle = [](const ir::Step& step) {
    return !step.assumed && step.function.code.empty();
  };
  const auto before =
      std::find_if_not(steps.rend() - (place - 1), steps.rend(), std::mem_fn(&ir::Step::assumed));
  if (std::ranges::none_of(steps, is_idle)) return before == steps.rend();
  return is_idle(steps[place - 1]) && (before == steps.rend() || !is_idle(*before));
}

}  // namespace

Cues::Cues(const Session& session) {
  if (session.is_over()) return;
  const Outline& outline = session.rules()->outline();
  const ir::Program& program = session.program();
  if (std::ranges::count(outline.fields, Outline::Field::Role::Fact, &Outline::Field::role) > 0) {
    const std::set<int32_t> read =
        subjects_left(session, *program.sequence()[session.game().place()], Op::Load);
    for (const Outline::Field& field : outline.fields) {
      if (field.role == Outline::Field::Role::Fact && read.contains(field.variable))
        facts.push_back(&field);
    }
  }
  if (!is_time_for_events(session)) return;
  for (const Outline::Event& event : outline.events) {
    if (!subjects_left(session, program.entries[event.entry].function, Op::Store).empty())
      events.push_back(&event);
  }
}

bool has_secrets(const CompiledRules& rules) {
  const ir::Program& program = rules.program();
  std::vector<const ir::Function*> functions = program.sequence();
  for (const Outline::Event& event : rules.outline().events)
    functions.push_back(&program.entries[event.entry].function);
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& say : function->code) {
      if (say.op == Op::Say && say.stream == ir::Stream::Rules &&
          (*function)[say.operands[0]].range != ir::Range::exactly(ir::kEveryone)) {
        return true;
      }
    }
  }
  return std::ranges::any_of(program.variables,
                             [](const ir::Variable& each) { return each.known_to != ir::kNoId; }) ||
         std::ranges::any_of(rules.compilation().briefings,
                             [](const Briefing& each) { return each.audience >= 0; });
}

}  // namespace muster
