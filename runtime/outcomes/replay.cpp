#include "runtime/outcomes/replay.h"

#include <algorithm>
#include <utility>

#include "runtime/ir/evaluate.h"

namespace muster::outcomes {

using ir::Op;
using Timing = ir::Measure::Timing;

namespace {

/// 4 MB for each thread.
constexpr size_t kMostKnownValues = size_t{1} << 20U;

}  // namespace

Replay::Replay(const ir::Program& program, std::span<const ir::Function> steps,
               std::span<const solver::Question::Observer> results, std::vector<int32_t> slots,
               std::vector<Input> inputs)
    : program_(&program),
      layout_(program),
      slots_(std::move(slots)),
      inputs_(std::move(inputs)),
      cells_(1 + layout_.initial.size()),
      known_(inputs_.size()) {
  for (const ir::Function& step : steps) steps_.push_back(assemble(step));
  has_turns_ = steps_.back().from > 0 ||
               std::ranges::any_of(inputs_, [](Input input) { return input.courses != nullptr; });
  for (const solver::Question::Observer& result : results) {
    Routine& routine = results_.emplace_back(assemble(result.function));
    routine.timing = result.timing;
    routine.first_value = static_cast<int32_t>(values_.size());
    values_.resize(values_.size() + (result.timing == Timing::EachTurn ? program.turns : 1));
    has_turns_ |= result.timing != Timing::AtEnd;
  }
}

Replay::Routine Replay::assemble(const ir::Function& function) {
  Routine routine{.from = static_cast<int32_t>(code_.size())};
  std::vector<int32_t> cells(function.code.size());
  std::vector<bool> follows_turn(function.code.size());
  std::vector<int32_t> open;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    const Op op = instruction.op;
    const auto operand = [&](size_t number) {
      return number < instruction.operands.size() ? cells[instruction.operands[number].index] : 0;
    };
    const bool takes_turn =
        op == Op::Turn || std::ranges::any_of(instruction.operands, [&](ir::Value value) {
          return follows_turn[value.index];
        });
    follows_turn[at] = takes_turn && ir::is_pure(op);
    cells[at] = op == Op::Turn ? kTurn : ir::append(cells_, instruction.subject);
    Code code{op,
              takes_turn && !ir::is_pure(op),
              cells[at],
              operand(0),
              operand(1),
              operand(2),
              instruction.subject,
              instruction.detail};
    if (op == Op::Load || op == Op::Store) code.subject = 1 + layout_.first_slot[code.subject];
    if (op == Op::Check) code.subject = ir::append(checks_, instruction);
    if (op == Op::Result) routine.result = code.a;
    if (ir::opens_block(op)) open.push_back(op == Op::Each ? ir::kNoId : std::ssize(code_));
    if (op == Op::End) {
      if (open.back() != ir::kNoId) code_[open.back()].subject = std::ssize(code_);
      open.pop_back();
    }
    // A loop over entities has been unrolled, and so runs once.
    if (op != Op::Constant && op != Op::Turn && op != Op::Each && op != Op::End) {
      code_.push_back(code);
    }
  }
  routine.to = static_cast<int32_t>(code_.size());
  return routine;
}

std::span<const int32_t> Replay::work_out(std::span<const int32_t> drawn) {
  if (has_turns_) {
    if (known_.size() * (drawn.size() + values_.size()) > kMostKnownValues) {
      known_ = solver::StateSet(drawn.size());
      known_values_.clear();
    }
    const size_t first = known_.insert(drawn) * values_.size();
    if (first < known_values_.size())
      return std::span(known_values_).subspan(first, values_.size());
  }
  start(drawn);
  if (has_turns_) play_turns();
  play(static_cast<int32_t>(steps_.size()) - 1);
  for (const Timing timing : {Timing::FirstTurnWhen, Timing::EachTurn, Timing::AtEnd}) {
    judge(timing);
  }
  if (has_turns_) known_values_.insert(known_values_.end(), values_.begin(), values_.end());
  return values_;
}

int64_t Replay::moment_of(int32_t turn, int32_t place) const {
  return (int64_t{turn} * std::ssize(steps_)) + place;
}

void Replay::start(std::span<const int32_t> drawn) {
  for (const int32_t slot : slots_) cells_[1 + slot] = layout_.initial[slot];
  cells_[kTurn] = program_->turns;
  std::ranges::fill(values_, ir::kNone);
  ++changes_;
  due_.clear();
  for (size_t at = 0; at < inputs_.size(); ++at) {
    const auto [slot, courses] = inputs_[at];
    cells_[1 + slot] = courses == nullptr ? drawn[at] : ir::kNone;
    if (courses == nullptr) continue;
    for (const solver::Change& change : (*courses)[drawn[at]]) {
      if (change.place == 0) {
        cells_[1 + slot] = change.value;
      } else {
        due_.push_back({moment_of(change.turn, change.place), 1 + slot, change.value});
      }
    }
  }
  std::ranges::sort(due_, std::greater{}, &Due::moment);
}

void Replay::play_turns() {
  const auto is_over = [&] {
    return program_->over != ir::kNoId && cells_[1 + layout_.first_slot[program_->over]] != 0;
  };
  int32_t& turn = cells_[kTurn];
  turn = 0;
  play(0);
  for (turn = 1; !is_over(); ++turn) {
    for (int32_t place = 1; place + 1 < std::ssize(steps_); ++place) {
      play(place);
      if (!program_->steps[place - 1].assumed) judge(Timing::FirstTurnWhen);
      if (is_over()) return;
    }
    if (turn == program_->turns) return;
    judge(Timing::EachTurn);
  }
}

/// The code here reads a part only after that has done with the step.
inline void Replay::play(int32_t place) {
  const int64_t now = moment_of(cells_[kTurn], place);
  for (; !due_.empty() && due_.back().moment <= now; due_.pop_back()) {
    cells_[due_.back().cell] = due_.back().value;
    ++changes_;
  }
  if (steps_[place].from < steps_[place].to) refresh(steps_[place]);
}

inline void Replay::judge(Timing timing) {
  const int32_t turn = cells_[kTurn];
  for (Routine& result : results_) {
    if (result.timing != timing) continue;
    int32_t& value = values_[result.first_value + (timing == Timing::EachTurn ? turn - 1 : 0)];
    if (value != ir::kNone) continue;
    refresh(result);
    if (timing != Timing::FirstTurnWhen) {
      value = cells_[result.result];
    } else if (cells_[result.result] != 0) {
      value = turn;
    }
  }
}

inline void Replay::refresh(Routine& routine) {
  const int32_t turn = cells_[kTurn];
  const bool holds_for_turn = routine.only_for_turn == ir::kNone || routine.only_for_turn == turn;
  if (routine.seen == changes_ && holds_for_turn) return;
  routine.seen = changes_;
  has_minded_turn_ = false;
  run(routine.from, routine.to);
  routine.only_for_turn = has_minded_turn_ ? turn : ir::kNone;
}

void Replay::run(int32_t from, int32_t to) {
  int32_t* const cells = cells_.data();
  const Code* const all = code_.data();
  bool has_minded_turn = false;
  for (int32_t at = from; at < to;) {
    const Code& code = all[at++];
    const int32_t a = cells[code.a];
    const int32_t b = cells[code.b];
    int32_t& result = cells[code.result];
    has_minded_turn |= code.minds_turn;
    switch (code.op) {
      case Op::Equal: result = a == b ? 1 : 0; break;
      case Op::Less: result = a < b ? 1 : 0; break;
      case Op::Add:
      case Op::Subtract:
      case Op::Multiply:
      case Op::Divide:
      case Op::Minimum:
      case Op::Maximum:
      case Op::And:
      case Op::Or: result = ir::evaluate(code.op, a, b); break;
      case Op::Not: result = 1 - a; break;
      case Op::Select: result = a == 1 ? b : cells[code.c]; break;
      case Op::Lookup: result = program_->columns[code.subject].values[a]; break;
      case Op::Band: result = program_->bands[code.subject].result(a, b); break;
      case Op::Total: result = program_->dice[code.subject].totals()[a]; break;
      case Op::Face: result = program_->dice[code.subject].face(a, code.detail); break;
      case Op::Load: result = cells[code.subject + a]; break;
      case Op::Store: changes_ += std::exchange(cells[code.subject + a], b) == b ? 0 : 1; break;
      case Op::Local: result = code.subject; break;
      case Op::Get: result = a; break;
      case Op::Set: cells[code.a] = b; break;
      case Op::Fold: cells[code.a] = ir::evaluate(static_cast<Op>(code.detail), a, b); break;
      case Op::Check:
        if (const ir::Instruction& check = checks_[code.subject]; !check.range.contains(a)) {
          throw solver::ReachesFault(Fault::of(*program_, check, a, 0, cells[kTurn]));
        }
        result = a;
        break;
      case Op::If: at = a == 0 ? code.subject : at; break;
      case Op::Repeat:
        for (result = 0; result < a; ++result) run(at, code.subject);
        at = code.subject;
        break;
      case Op::Nothing:
      case Op::Result: break;
      case Op::Constant:
      case Op::Parameter:
      case Op::Turn:
      case Op::Roll:
      case Op::Draw:
      case Op::Hits:
      case Op::Choose:
      case Op::Say:
      case Op::Each:
      case Op::End: throw ir::InternalError("a replay does not have this operation");
    }
  }
  has_minded_turn_ |= has_minded_turn;
}

}  // namespace muster::outcomes
