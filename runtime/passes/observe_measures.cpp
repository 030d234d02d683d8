#include "runtime/passes/observe_measures.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

using Timing = Measure::Timing;

/// What a `first turn when` condition depends on.
struct Inputs {
  Inputs(const Program& program, const Measure& measure) {
    for (const Instruction& instruction : measure.function.code) {
      if (instruction.op == Op::Turn) turn = true;
      if (instruction.op == Op::Check) own_slots_only = false;
      if (instruction.op != Op::Load) continue;
      variables.insert(instruction.subject);
      const Variable& variable = program.variables[instruction.subject];
      const bool of_subject = measure.function[instruction.operands[0]].op == Op::Parameter;
      own_slots_only &= variable.size() == std::max(program.subject_count(measure), 1) &&
                        (of_subject || variable.size() == 1);
    }
  }

  std::set<int32_t> variables;
  bool turn = false;
  /// It reads nothing but the subject's own slots and cannot fault, so a store to a slot bears on
  /// that slot's subject alone.
  bool own_slots_only = true;
};

Value turn_in(Builder& builder, const Program& program) { return builder.turn({1, program.turns}); }

void record_turn(Builder& builder, const Program& program, const Measure& measure, Value subject,
                 const std::function<Value()>& condition) {
  builder.when(builder.equals(builder.load(measure.variable, subject), kNone), [&] {
    builder.when(condition(),
                 [&] { builder.store(measure.variable, subject, turn_in(builder, program)); });
  });
}

void judge(Builder& builder, const Program& program, const Measure& measure) {
  const auto judge_subject = [&](Value subject) {
    const auto value = [&] { return copy_into(builder, measure.function, std::array{subject}); };
    if (measure.timing == Timing::FirstTurnWhen) {
      record_turn(builder, program, measure, subject, value);
      return;
    }
    Value slot = subject;
    if (measure.timing == Timing::EachTurn) {
      const Value first = builder.apply(Op::Multiply, {subject, builder.constant(program.turns)});
      const Value offset =
          builder.apply(Op::Subtract, {turn_in(builder, program), builder.constant(1)});
      slot = builder.apply(Op::Add, {first, offset});
    }
    builder.store(measure.variable, slot, value());
  };
  if (measure.kind == kNoId) {
    judge_subject(builder.constant(0));
  } else {
    builder.each(measure.kind, judge_subject);
  }
}

/// Where a step has to attend to a condition.
enum class Watch : uint8_t { Nowhere, AtEachStore, AtPhaseEnd };

class MeasureObserver {
 public:
  MeasureObserver(Program& program, Judging judging) : program_(&program), judging_(judging) {
    for (Measure& measure : program.measures) {
      measure.variable = append(program.variables, variable_for(measure));
      inputs_.emplace_back(program, measure);
    }
  }

  void run() {
    auto& steps = program_->steps;
    const Function* assumed = nullptr;
    bool opens_turn = true;
    for (Step& step : steps) {
      if (step.assumed) {
        assumed = &step.function;
        continue;
      }
      observe_step(step.function, assumed, opens_turn, &step == &steps.back());
      assumed = nullptr;
      opens_turn = false;
    }
    observe_finish();
    if (judging_ == Judging::WhereRulesChangeInputs) add_judge();
  }

 private:
  void add_judge() {
    Builder builder(*program_, "judge");
    judge_measures(builder, *program_, Timing::FirstTurnWhen);
    program_->entries.push_back({Entry::Role::Judge, "", builder.finish()});
  }

  Variable variable_for(const Measure& measure) const {
    const int32_t width = measure.timing == Timing::EachTurn ? program_->turns : 1;
    const Range values = measure.timing == Timing::FirstTurnWhen
                             ? Range{1, program_->turns}
                             : measure.function.code.back().range;
    const size_t subjects = std::max(program_->subject_count(measure), 1);
    return {.name = measure.name,
            .role = Variable::Role::Measure,
            .kind = measure.kind,
            .width = width,
            .range = values.or_none(),
            .initial = std::vector<int32_t>(subjects * width, kNone),
            .format = measure.format};
  }

  /// Whether the condition is sure to hold after a store, or sure not to.
  std::optional<int32_t> verdict_after(const Measure& measure, const Function& function,
                                       const Instruction& store) const {
    Builder trial(*program_, "trial");
    const Range stored = function[store.operands[1]].range;
    return trial.known(copy_into(trial, measure.function, {}, [&](const Instruction& instruction) {
      const bool reads_it = instruction.op == Op::Load && instruction.subject == store.subject;
      return reads_it ? std::optional(trial.parameter(1, stored)) : std::nullopt;
    }));
  }

  /// A store that makes the condition true settles it, unless another can still make it false.
  Watch watch_for(size_t index, const Function& function) const {
    const Inputs& inputs = inputs_[index];
    bool made_true = false;
    int32_t loop_end = 0;
    int32_t unsettled_until = 0;
    for (int32_t at = 0; at < function.size(); ++at) {
      const Instruction& instruction = function.code[at];
      if (instruction.op == Op::Each || instruction.op == Op::Repeat) {
        loop_end = std::max(loop_end, instruction.end);
      }
      if (instruction.op != Op::Store || !inputs.variables.contains(instruction.subject)) continue;
      const auto verdict = inputs.own_slots_only
                               ? verdict_after(program_->measures[index], function, instruction)
                               : std::nullopt;
      if (!verdict || (*verdict == 0 ? made_true : at < unsettled_until)) return Watch::AtPhaseEnd;
      if (*verdict == 0) unsettled_until = loop_end;
      made_true |= *verdict == 1;
    }
    return made_true ? Watch::AtEachStore : Watch::Nowhere;
  }

  Watch watch_in_phase(size_t index, const Function& rules, const Function* assumed,
                       bool opens_turn) const {
    if (program_->measures[index].timing != Timing::FirstTurnWhen) return Watch::Nowhere;
    if (judging_ == Judging::EveryPhase || (opens_turn && inputs_[index].turn)) {
      return Watch::AtPhaseEnd;
    }
    if (assumed != nullptr && watch_for(index, *assumed) != Watch::Nowhere) {
      return Watch::AtPhaseEnd;
    }
    return watch_for(index, rules);
  }

  void observe_step(Function& rules, const Function* assumed, bool opens_turn, bool closes_turn) {
    const auto& measures = program_->measures;
    std::vector<Watch> watches;
    watches.reserve(measures.size());
    for (size_t index = 0; index < measures.size(); ++index) {
      watches.push_back(watch_in_phase(index, rules, assumed, opens_turn));
    }

    Builder builder(*program_, rules.name);
    copy_into(builder, rules, {}, [&](const Instruction& instruction) -> std::optional<Value> {
      if (instruction.op != Op::Store) return std::nullopt;
      for (size_t index = 0; index < measures.size(); ++index) {
        if (watches[index] == Watch::AtEachStore &&
            inputs_[index].variables.contains(instruction.subject)) {
          const Value holds = builder.constant(
              verdict_after(measures[index], builder.function(), instruction).value_or(0));
          builder.when(holds, [&] {
            record_turn(builder, *program_, measures[index], instruction.operands[0],
                        [&] { return holds; });
          });
        }
      }
      return std::nullopt;
    });
    for (size_t index = 0; index < measures.size(); ++index) {
      const Measure& measure = measures[index];
      if (watches[index] == Watch::AtPhaseEnd ||
          (measure.timing == Timing::EachTurn && closes_turn)) {
        judge(builder, *program_, measure);
      } else if (measure.timing == Timing::FirstTurnWhen && opens_turn) {
        builder.when(builder.equals(turn_in(builder, *program_), 1),
                     [&] { judge(builder, *program_, measure); });
      }
    }
    rules = builder.finish();
    remove_dead_code(rules);
  }

  /// The rules of the finish can change what a measure reads, and a game can end in any phase.
  void observe_finish() {
    Builder builder(*program_, program_->finish.name);
    copy_into(builder, program_->finish);
    for (size_t index = 0; index < inputs_.size(); ++index) {
      const Measure& measure = program_->measures[index];
      const bool settled = measure.timing == Timing::FirstTurnWhen && program_->over == kNoId &&
                           watch_for(index, program_->finish) == Watch::Nowhere;
      if (!settled || judging_ == Judging::EveryPhase) judge(builder, *program_, measure);
    }
    program_->finish = builder.finish();
    remove_dead_code(program_->finish);
  }

  Program* program_;
  Judging judging_;
  std::vector<Inputs> inputs_;
};

}  // namespace

void judge_measures(Builder& builder, const Program& program, Timing timing) {
  for (const Measure& measure : program.measures) {
    if (measure.timing == timing) judge(builder, program, measure);
  }
}

void observe_measures(Program& program, Judging judging) {
  MeasureObserver(program, judging).run();
}

}  // namespace muster::ir
