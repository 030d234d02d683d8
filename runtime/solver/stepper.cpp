#include "runtime/solver/stepper.h"

#include <algorithm>
#include <ranges>

#include "runtime/ir/evaluate.h"
#include "runtime/solver/explore.h"

namespace muster::solver {

using ir::Op;
using Action = Machine::Action;

namespace {

constexpr uint64_t kStepsToSortThrow = 20;
/// Powers that take more than this share of the solver's memory are forgotten, and made again.
constexpr uint64_t kPowerBytesPerState = kBytesPerState / 4;
constexpr uint64_t kBytesToHoldPowers = 500;
constexpr size_t kMostKeptOutcomes = 10'000;

}  // namespace

template <class Number>
Stepper<Number>::Stepper(const ir::Program& program, const Machine& machine, Work& work)
    : cells(machine.initial), program_(&program), machine_(&machine), work_(&work) {}

/// Dead cells hold whatever another game left there, so an operand can be out of its range. The
/// result is then dead too, and only has to be harmless.
template <class Number>
[[gnu::always_inline]] inline int32_t Stepper<Number>::compute(const Machine::Code& code, int32_t a,
                                                               int32_t b) const {
  const ir::Instruction* source = code.source;
  const auto entry = [a](const std::vector<int32_t>& values) {
    return a >= 0 && a < std::ssize(values) ? values[a] : 0;
  };
  switch (code.op) {
    case Op::Equal: return a == b ? 1 : 0;
    case Op::Not: return a == 0 ? 1 : 0;
    case Op::Select: return a == 1 ? b : cells[code.c];
    case Op::Divide: return ir::evaluate(Op::Divide, a, std::max(b, 1));
    case Op::Lookup: return entry(program_->columns[source->subject].values);
    case Op::Total: return entry(program_->dice[source->subject].totals());
    case Op::Face:
      return program_->dice[source->subject].face(
          std::clamp(a, 0, program_->dice[source->subject].throws() - 1), source->detail);
    case Op::Band:
      return a >= 0 && a < std::ssize(program_->bands[source->subject].rows)
                 ? program_->bands[source->subject].result(a, b)
                 : 0;
    case Op::Check:
      if (!source->range.contains(a)) {
        throw ReachesFault(Fault::of(*program_, *source, a, 0, cells[Machine::kTurn]));
      }
      return a;
    // Each is named again, which spares a second switch.
    case Op::Add: return ir::evaluate(Op::Add, a, b);
    case Op::Subtract: return ir::evaluate(Op::Subtract, a, b);
    case Op::Multiply: return ir::evaluate(Op::Multiply, a, b);
    case Op::Less: return ir::evaluate(Op::Less, a, b);
    case Op::Minimum:
    case Op::And: return std::min(a, b);
    case Op::Maximum:
    case Op::Or: return std::max(a, b);
    // The machine has cells or other actions for these.
    case Op::Nothing:
    case Op::Constant:
    case Op::Parameter:
    case Op::Turn:
    case Op::Load:
    case Op::Store:
    case Op::Local:
    case Op::Get:
    case Op::Set:
    case Op::Fold:
    case Op::Roll:
    case Op::Draw:
    case Op::Hits:
    case Op::Choose:
    case Op::Say:
    case Op::Result:
    case Op::If:
    case Op::Each:
    case Op::Repeat:
    case Op::End: break;
  }
  throw ir::InternalError("the solver does not compute this operation");
}

template <class Number>
int32_t Stepper<Number>::run(int32_t at) {
  const Machine::Code* const all = machine_->code.data();
  int32_t* const held = cells.data();
  if (std::exchange(turn_, held[Machine::kTurn]) != held[Machine::kTurn]) {
    for (const Machine::Code& code : machine_->for_each_turn) {
      held[code.result] = compute(code, held[code.a], held[code.b]);
    }
    work_->add(machine_->for_each_turn.size());
  }
  for (uint64_t steps = 1;; ++steps) {
    const Machine::Code& code = all[at++];
    const int32_t a = held[code.a];
    // Most instructions are of these two sorts, and a test is quicker than the switch.
    if (code.action == Action::Copy) {
      held[code.result] = a;
      continue;
    }
    if (code.action == Action::Compute) {
      held[code.result] = compute(code, a, held[code.b]);
      continue;
    }
    switch (code.action) {
      // An index is out of its table only in a value that nothing goes on to use.
      case Action::Load:
        held[code.result] =
            a >= 0 && a < std::ssize(code.table) ? held[code.table[a]] : code.source->range.low;
        break;
      case Action::Store: held[code.table[a]] = held[code.b]; break;
      case Action::JumpUnless:
        // Only a loop goes back, and it may never come to a station.
        if (code.target < at) work_->add(std::exchange(steps, 0));
        at = a == 0 ? code.target : at;
        break;
      case Action::JumpIf: at = a != 0 ? code.target : at; break;
      default: work_->add(steps); return at - 1;
    }
  }
}

template <class Number>
const Outcomes<Number>& Stepper<Number>::outcomes_at(int32_t at) {
  const Machine::Code& code = machine_->code[at];
  switch (code.action) {
    case Action::Roll: return throws_of(code);
    case Action::Draw: return cards_of(code, nullptr);
    case Action::Hits: return hits_of(at);
    case Action::Sum: return power_of(at);
    default: return certain_;
  }
}

template <class Number>
const Outcomes<Number>& Stepper<Number>::lumped_outcomes_at(int32_t at,
                                                            const Machine::Station& station) {
  const Machine::Code& code = machine_->code[at];
  if (code.action == Action::Crowd) return outcomes_of_crowd(at, station);
  return code.action == Action::Draw ? cards_of(code, &station) : outcomes_at(at);
}

/// The turns of such entities commute, so who rolls does not depend on what the others have rolled.
template <class Number>
const Outcomes<Number>& Stepper<Number>::outcomes_of_crowd(int32_t at,
                                                           const Machine::Station& station) {
  const Machine::Code& start = machine_->code[at];
  const auto [entities, each] = station.crowd;
  key_.clear();
  for (const int32_t cell :
       std::span(station.cells).subspan(station.crowd_start, entities * each)) {
    key_.push_back(cells[cell]);
  }
  const auto condition_of = [&, each = each](int32_t place) {
    return std::span(key_).subspan(place * each, each);
  };
  Crowd<Number> crowd;
  // A loop round the crowd could bring the game back to it, where it would stop.
  for (int32_t last = ir::kNoId, before = at; entities > 0; before = at) {
    at = run(before + 1);
    const Machine::Code& roll = machine_->code[at];
    if (at <= before || at >= start.target) break;
    const Outcomes<Number>& throws = throws_of(roll);
    const bool is_alike =
        last != ir::kNoId && std::ranges::equal(condition_of(last), condition_of(roll.target));
    if (!crowd.add(throws, is_alike)) break;
    cells[roll.result] = throws.values.front();
    last = roll.target;
  }
  if (crowds_.size() > kMostKeptOutcomes) crowds_.clear();
  const auto [entry, is_new] = crowds_.try_emplace({start.target, crowd});
  if (is_new) {
    entry->second = crowd.outcomes(entities, program_->dice[start.source->subject].throws());
    work_->add(entry->second.values.size() * kStepsToSortThrow);
  }
  return entry->second;
}

template <class Number>
int32_t Stepper<Number>::take(int32_t at, std::span<const int32_t> outcome) {
  const Machine::Code& code = machine_->code[at];
  if (code.action == Action::Crowd) {
    for (const int32_t thrown : outcome) {
      at = run(at + 1);
      cells[machine_->code[at].result] = thrown;
    }
    return at + 1;
  }
  if (code.action != Action::Sum) {
    cells[code.result] = outcome.front();
    return code.action == Action::NextTurn ? code.target : at + 1;
  }
  for (size_t sum = 0; sum < outcome.size(); ++sum) {
    int32_t& cell = cells[code.table[sum]];
    const Op fold = code.term->folds[sum];
    cell = fold == Op::Add ? ir::evaluate(Op::Add, cell, outcome[sum])
                           : ir::evaluate(fold, cell, outcome[sum]);
  }
  return at + 1;
}

template <class Number>
const Outcomes<Number>& Stepper<Number>::cards_of(const Machine::Code& code,
                                                  const Machine::Station* station) {
  weights_.clear();
  for (const int32_t cell : std::span(code.table).subspan(cells[code.a], code.source->detail)) {
    weights_.push_back(cells[cell]);
  }
  if (station != nullptr) {
    const auto held = [&](int32_t cell) { return cells[cell]; };
    for (const auto& [entity, follows, start, each] : std::views::reverse(station->followers)) {
      const auto both = std::span(station->cells).subspan(start - each, 2 * each);
      if (std::ranges::equal(both.first(each), both.last(each), {}, held, held)) {
        weights_[follows] += std::exchange(weights_[entity], 0);
      }
    }
  }
  drawn_.values.clear();
  for (int32_t index = 0; index < std::ssize(weights_); ++index) {
    if (weights_[index] > 0) drawn_.values.push_back(index);
  }
  if (drawn_.values.empty()) return certain_;
  drawn_.ways.resize(drawn_.values.size());
  int32_t total = 0;
  for (size_t at = 0; at < drawn_.size(); ++at) {
    const int32_t ways = drawn_.size() == 1 ? 1 : weights_[drawn_.values[at]];
    drawn_.ways[at] = ways;
    total += ways;
  }
  drawn_.total = total;
  return drawn_;
}

/// One throw stands for all that the code cannot tell from it.
template <class Number>
const Outcomes<Number>& Stepper<Number>::throws_of(const Machine::Code& code) {
  const int32_t row = code.band == nullptr ? 0 : cells[code.a];
  const auto [entry, is_new] = throws_.try_emplace({&code, row});
  Outcomes<Number>& throws = entry->second;
  if (!is_new) return throws;
  const ir::Dice& dice = program_->dice[code.source->subject];
  const bool shows_faces = cells[code.c] == 1;
  std::map<int32_t, size_t> places;
  for (int32_t number = 0, next = 0; number < dice.throws(); number = next) {
    work_->effort().spend(kStepsToSortThrow);
    int32_t seen_as = shows_faces ? number : dice.totals()[number];
    next = shows_faces ? number + 1 : dice.throws_below(int64_t{seen_as} + 1);
    if (code.band != nullptr) seen_as = program_->bands[code.band->subject].result(row, seen_as);
    const auto [place, is_first] = places.try_emplace(seen_as, places.size());
    if (is_first) {
      throws.values.push_back(number);
      throws.ways.emplace_back();
    }
    throws.ways[place->second] += next - number;
  }
  throws.total = dice.throws();
  return throws;
}

template <class Number>
const Outcomes<Number>& Stepper<Number>::hits_of(int32_t at) {
  const Machine::Code& code = machine_->code[at];
  const bool is_deal = code.source->detail == ir::kWithoutReplacement;
  if (!is_deal && code.table.empty()) return power_of(at);
  if (hits_.size() > kMostKeptOutcomes) hits_.clear();
  const std::array key{cells[code.a], cells[code.b], cells[code.c],
                       is_deal ? ir::kNone : cells[code.table.front()]};
  if (const auto known = hits_.find(key); known != hits_.end()) return known->second;
  Outcomes<Number> hits =
      is_deal ? hits_in_deal<Number>(key[0], key[1], key[2], *work_) : capped(power_of(at), key[3]);
  return hits_.emplace(key, std::move(hits)).first->second;
}

template <class Number>
const Outcomes<Number>& Stepper<Number>::power_of(int32_t at) {
  const Machine::Code& code = machine_->code[at];
  const int32_t count = cells[code.a];
  if (bytes_of_powers_ > work_->most_states() * kPowerBytesPerState) {
    powers_.clear();
    bytes_of_powers_ = 0;
  }
  const bool is_sum = code.action == Action::Sum;
  std::span<const int32_t> inputs;
  if (is_sum) inputs = std::span(code.table).subspan(code.term->folds.size());
  // With no dice the term is never run, and so may be one that would fault.
  key_.assign(
      {is_sum ? at : ir::kNoId, is_sum ? std::min(count, 1) : cells[code.b], cells[code.c]});
  if (is_sum) key_.back() = 0;
  for (const int32_t cell : inputs) key_.push_back(cells[cell]);
  work_->add(key_.size() * kStepsToSortThrow);

  auto known = powers_.find(key_);
  if (known == powers_.end()) {
    const auto given = std::span(key_).last(inputs.size());
    const auto term = [&] {
      return count <= 0 ? Outcomes<Number>{}
                        : explore_term<Number>(*program_, *code.term, cells[Machine::kTurn], given,
                                               *work_);
    };
    known = powers_
                .emplace(key_, is_sum ? Powers<Number>(term(), code.term->folds)
                                      : Powers<Number>::of_hits(cells[code.b], cells[code.c]))
                .first;
    bytes_of_powers_ += kBytesToHoldPowers;
  }
  const uint64_t bytes_before = known->second.bytes();
  const Outcomes<Number>& power = known->second.of(std::max(count, 0), *work_);
  bytes_of_powers_ += known->second.bytes() - bytes_before;
  return power;
}

template class Stepper<double>;
template class Stepper<mpq_class>;

}  // namespace muster::solver
