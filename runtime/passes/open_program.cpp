#include "runtime/passes/open_program.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/ir/layout.h"
#include "runtime/ir/verify.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

#include "runtime/passes/narrow_loops.h"
#include "runtime/passes/observe_measures.h"
#include "runtime/passes/prepare.h"
#include "runtime/passes/prove_checks.h"
#include "runtime/passes/resume.h"
#include "runtime/passes/specialise.h"
#include "runtime/passes/unused_data.h"

namespace muster::ir {
namespace {

/// Where the examples differ in a slot with more values than this, the next will differ again.
constexpr int64_t kMostListedValues = 8;

std::vector<bool> find_read(const Program& program) {
  std::vector<bool> is_read(program.variables.size());
  for (const Function* function : batch_functions(program)) {
    for (const Instruction& instruction : function->code) {
      if (instruction.op == Op::Load || instruction.op == Op::Draw)
        is_read[instruction.subject] = true;
    }
  }
  if (program.over != kNoId) is_read[program.over] = true;
  return is_read;
}

}  // namespace

OpenProgram::OpenProgram(Program compiled, std::span<const Standing> examples)
    : program_(std::move(compiled)),
      first_input_(static_cast<int32_t>(program_.variables.size())),
      has_setup_(examples.empty() || std::ranges::count(examples, 0, &Standing::place) > 0) {
  std::vector<Range> results;
  results.reserve(program_.measures.size());
  for (const Measure& measure : program_.measures)
    results.push_back(measure.function.code.back().range);
  add_withholding();
  add_replays(examples);
  if (!has_setup_) program_.setup.code.clear();
  remove_audience(program_);
  fold_idle_state(examples);
  add_measures(results);
  shorten_for_batches(program_);
  for (Entry& entry : program_.entries) narrow_loops(program_, entry.function);
  specialise_for(first_values(examples));

  const std::vector<int32_t> old_ids = remove_unused_data(program_, true);
  verify(program_);
  SlotLayout layout(program_);
  for (int32_t id = 0; id < std::ssize(old_ids); ++id)
    kept_[old_ids[id]] = {id, layout.first_slot[id]};
  initial_ = std::move(layout.initial);
}

int32_t OpenProgram::add_input(std::string name, Range range, int32_t size) {
  return append(
      program_.variables,
      {.name = std::move(name), .range = range, .initial = std::vector<int32_t>(size, range.low)});
}

int32_t OpenProgram::add_entry(Entry::Role role, Function function) {
  remove_dead_code(function);
  return static_cast<int32_t>(program_.sequence().size()) +
         append(program_.entries, {role, "", std::move(function)});
}

/// A withheld measure is worked out from made-up values, and must not stop a game for that.
void OpenProgram::add_withholding() {
  const auto is_secret = [](const Variable& variable) { return variable.known_to != kNoId; };
  if (std::ranges::none_of(program_.variables, is_secret)) return;
  for (size_t at = 0; at < program_.result_count(); ++at) {
    Measure& measure = program_.measures[at];
    if (std::ranges::count(measure.function.code, Op::Check, &Instruction::op) == 0) continue;
    const int32_t flags = withheld_[at] =
        add_input(measure.name + " is withheld", Range::yes_or_no(),
                  std::max(program_.subject_count(measure), 1));
    blank_out(program_, measure,
              [&](Builder& builder, Value subject) { return builder.load(flags, subject); });
  }
}

/// Answers to the set-up and to events can lead almost anywhere, so they wait for an example.
void OpenProgram::add_replays(std::span<const Standing> examples) {
  const auto is_wanted = [&](int32_t entry) {
    return examples.empty() || std::ranges::any_of(examples, [&](const Standing& example) {
             return example.unfinished && example.unfinished->entry == entry &&
                    (entry != kNoId || example.place == 0);
           });
  };
  const auto asks = [](const Function& function) {
    return std::ranges::any_of(function.code, [](const Instruction& instruction) {
      return instruction.op == Op::Choose || is_question(instruction);
    });
  };
  const std::vector<Entry> entries = std::exchange(program_.entries, {});
  for (int32_t id = 0; id < std::ssize(entries); ++id) {
    const Entry& entry = entries[id];
    const bool can_wait = entry.role == Entry::Role::Event || entry.role == Entry::Role::Refresh;
    if (can_wait && asks(entry.function) && is_wanted(id))
      entry_replays_[id] = add_replay(entry.function);
  }
  if (asks(program_.setup) && is_wanted(kNoId)) place_replays_[0] = add_replay(program_.setup);
  int32_t place = 1;
  for (const Step& step : program_.steps) {
    if (!step.assumed && asks(step.function)) place_replays_[place] = add_replay(step.function);
    ++place;
  }
  if (asks(program_.finish)) place_replays_[place] = add_replay(program_.finish);
}

OpenProgram::Replay OpenProgram::add_replay(const Function& function) {
  Replay replay{0, AnswerSheet::for_any(program_, function, room_for_answers_), {}};
  Builder builder(program_, function.name);
  copy_into(builder, replay.sheet.answered(program_, function), {},
            [&](const Instruction& instruction) -> std::optional<Value> {
              if (instruction.op != Op::Parameter) return std::nullopt;
              const auto [argument, is_new] = replay.arguments.try_emplace(instruction.subject);
              if (is_new) argument->second = add_input("argument", instruction.range);
              return builder.load(argument->second, builder.constant(0));
            });
  replay.function = add_entry(Entry::Role::Event, builder.finish());
  return replay;
}

void OpenProgram::add_measures(const std::vector<Range>& results) {
  using Timing = Measure::Timing;
  observe_measures(program_, Judging::WhereInputsChange);
  for (const Measure& measure : program_.measures) {
    // What a measure has recorded can come of values that the rest of the game will not see again.
    Range& range = program_.variables[measure.variable].range;
    if (measure.timing != Timing::FirstTurnWhen) range = range.joined(results[measured_.size()]);
    measured_.push_back(measure.variable);
  }
  for (const Timing timing : {Timing::AtEnd, Timing::FirstTurnWhen, Timing::EachTurn}) {
    Builder builder(program_, "judge");
    judge_measures(builder, program_, timing);
    judges_[timing] = add_entry(Entry::Role::Judge, builder.finish());
  }
}

void OpenProgram::fold_idle_state(std::span<const Standing> examples) {
  std::vector<bool> starts_alike(program_.variables.size());
  for (int32_t id = 0; id < first_input_ && !examples.empty(); ++id) {
    const std::vector<int32_t>& first = program_.variables[id].initial = examples[0].slots[id];
    starts_alike[id] = std::ranges::all_of(
        examples, [&](const Standing& example) { return example.slots[id] == first; });
  }
  for (const int32_t id : remove_idle_state(program_, starts_alike)) {
    const std::vector<int32_t>& values = program_.variables[id].initial;
    for (int32_t slot = 0; slot < std::ssize(values); ++slot)
      limits_.push_back({id, slot, {values[slot]}});
  }
}

SlotSets OpenProgram::first_values(std::span<const Standing> examples) const {
  SlotSets sets;
  for (int32_t id = 0; id < std::ssize(program_.variables); ++id) {
    const Variable& variable = program_.variables[id];
    for (int32_t slot = 0; slot < variable.size(); ++slot) {
      std::vector<int32_t>& values = sets.emplace_back();
      if (id >= first_input_) continue;
      if (variable.role == Variable::Role::Scratch) values = {variable.initial[slot]};
      for (const Standing& example : examples) {
        const int32_t value = example.slots[id][slot];
        if (std::ranges::count(values, value) == 0) values.push_back(value);
      }
      if (values.size() > 1 && variable.range.width() > kMostListedValues) values.clear();
    }
  }
  return sets;
}

void OpenProgram::specialise_for(const SlotSets& first) {
  const std::vector<bool> is_read = find_read(program_);
  const SlotLayout layout(program_);
  const auto rely_on = [&](SlotSets sets) {
    for (int32_t id = 0; id < first_input_; ++id) {
      for (int32_t slot = 0; slot < program_.variables[id].size() && is_read[id]; ++slot) {
        std::vector<int32_t>& values = sets[layout.first_slot[id] + slot];
        if (!values.empty()) limits_.push_back({id, slot, std::move(values)});
      }
    }
  };
  rely_on(prove_checks(program_, first));
  rely_on(specialise(program_, first));
}

void OpenProgram::put(Start& start, int32_t variable, std::span<const int32_t> values,
                      int32_t from) const {
  const auto kept = kept_.find(variable);
  if (kept == kept_.end()) return;
  const auto [id, first_slot] = kept->second;
  const Variable& held = program_.variables[id];
  // The engines take their indices to be in bounds from these ranges.
  if (from + std::ssize(values) > held.size() ||
      !std::ranges::all_of(values, [&](int32_t value) { return held.range.contains(value); })) {
    throw InternalError("a position does not fit the variable " + held.name);
  }
  std::ranges::copy(values, start.slots.begin() + first_slot + from);
}

bool OpenProgram::add_unfinished(Start& start, const Unfinished& unfinished, int32_t place) const {
  const bool is_entry = unfinished.entry != kNoId;
  const std::map<int32_t, Replay>& replays = is_entry ? entry_replays_ : place_replays_;
  const auto found = replays.find(is_entry ? unfinished.entry : place);
  if (found == replays.end()) return false;
  const Replay& replay = found->second;
  start.opening.push_back(replay.function);
  for (const auto& [number, variable] : replay.arguments)
    put(start, variable, std::array{unfinished.arguments.at(number)});
  return std::ranges::all_of(unfinished.answers, [&](const Answer& answer) {
    const auto mark = replay.sheet.mark_for(answer);
    if (mark) put(start, mark->variable, std::array{mark->value}, mark->slot);
    return mark.has_value();
  });
}

/// Says what follows anything that is unfinished.
void OpenProgram::add_course(Start& start, const Standing& standing) const {
  using Timing = Measure::Timing;
  const auto finish = static_cast<int32_t>(program_.steps.size()) + 1;
  const int32_t place = standing.place;
  const bool has_begun = standing.unfinished && standing.unfinished->entry == kNoId;
  start.next_place = std::max(has_begun ? place + 1 : place, 1);
  start.has_finished = start.next_place > finish;
  if (place == 0) {
    if (!has_begun) start.opening.push_back(0);
  } else if (has_begun || start.has_finished) {
    if (has_begun) start.opening.push_back(judges_.at(Timing::FirstTurnWhen));
    if (place >= finish - 1) start.opening.push_back(judges_.at(Timing::EachTurn));
    if (place >= finish) start.opening.push_back(judges_.at(Timing::AtEnd));
  } else {
    start.judge = judges_.at(Timing::FirstTurnWhen);
    start.judged_place = place < finish && program_.steps[place - 1].assumed ? place + 1 : place;
  }
}

std::optional<Start> OpenProgram::start_from(const Standing& standing) const {
  const auto is_kept_to = [&](const Limit& limit) {
    return std::ranges::count(limit.values, standing.slots[limit.variable][limit.slot]) > 0;
  };
  if ((standing.place == 0 && !has_setup_) || !std::ranges::all_of(limits_, is_kept_to))
    return std::nullopt;
  Start start{.turn = standing.turn, .slots = initial_};
  for (int32_t id = 0; id < first_input_; ++id) put(start, id, standing.slots[id]);
  for (size_t at = 0; at < measured_.size(); ++at) put(start, measured_[at], standing.measured[at]);
  for (const auto& [at, flags] : withheld_) put(start, flags, standing.withheld[at]);
  if (standing.unfinished && !add_unfinished(start, *standing.unfinished, standing.place))
    return std::nullopt;
  add_course(start, standing);
  return start;
}

}  // namespace muster::ir
