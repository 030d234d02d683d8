// Games wait before each draw, where equal ones merge. The earliest station is always served first,
// so that all who will reach a later one are there when its turn comes.
#include "runtime/solver/explore.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <type_traits>

#include "runtime/ir/evaluate.h"
#include "runtime/solver/state_set.h"

namespace muster::solver {
namespace {

using ir::Op;
using Action = Machine::Action;

constexpr uint64_t kWorkBetweenReviews = 1000;
constexpr uint64_t kWorkBetweenPulses = 100'000;
/// What an `Effort` pays beyond the instructions, for a search in memory that is seldom in the
/// cache.
constexpr uint64_t kStepsToFindState = 20;
constexpr uint64_t kObservationsPerState = 4;
/// The rest of a state's bytes are left for the sets' tables, the weights and the machine.
constexpr uint64_t kPackedBytesPerState = 750;

/// Exact weights are whole numbers over a denominator that every draw multiplies. A weight that
/// waits through draws is brought up to date only when it is next touched.
class WholeWeights {
 public:
  struct Weight {
    mpz_class numerator;
    size_t draws = 0;
  };

  /// Starts a draw, in which a game's outcomes add up to one of the totals.
  void begin_draw(const std::set<int64_t>& totals) {
    mpz_class common = 1;
    for (const int64_t total : totals) mpz_lcm_ui(common.get_mpz_t(), common.get_mpz_t(), total);
    denominator_ *= common;
    factors_.push_back(common);
    ratios_.assign(1, 1);
  }

  /// The weight of one of the `total` equal ways in which a game can go on.
  void divide(Weight& weight, int64_t total) {
    if (weight.draws + 1 < factors_.size() || factors_.back() != total) {
      update(weight);
      mpz_divexact_ui(weight.numerator.get_mpz_t(), weight.numerator.get_mpz_t(), total);
    }
    weight.draws = factors_.size();
  }

  void add(Weight& sum, const Weight& part, int64_t ways) {
    update(sum);
    mpz_addmul_ui(sum.numerator.get_mpz_t(), part.numerator.get_mpz_t(), ways);
  }

  mpq_class chance(Weight& weight) {
    update(weight);
    mpq_class fraction(weight.numerator, denominator_);
    fraction.canonicalize();
    return fraction;
  }

  size_t bytes_each() const { return mpz_size(denominator_.get_mpz_t()) * sizeof(mp_limb_t); }
  static Weight one() { return {1, 0}; }

 private:
  void update(Weight& weight) {
    const size_t behind = factors_.size() - std::exchange(weight.draws, factors_.size());
    if (behind == 0 || weight.numerator == 0) return;
    while (ratios_.size() <= behind) {
      ratios_.emplace_back(ratios_.back() * factors_[factors_.size() - ratios_.size()]);
    }
    weight.numerator *= ratios_[behind];
  }

  mpz_class denominator_ = 1;
  std::vector<mpz_class> factors_;
  /// The products of the last 0, 1, 2... factors, as far as they have been needed.
  std::vector<mpz_class> ratios_{1};
};

struct RealWeights {
  using Weight = double;

  static void begin_draw(const std::set<int64_t>& /*totals*/) {}
  static void divide(double& weight, int64_t total) { weight /= static_cast<double>(total); }
  static void add(double& sum, double part, int64_t ways) {
    sum += part * static_cast<double>(ways);
  }
  static double chance(double weight) { return weight; }
  static size_t bytes_each() { return 0; }
  static double one() { return 1; }
};

/// Puts the entities of each group in order. They are nearly so already.
void sort_groups(std::span<int32_t> row, const std::vector<Machine::Station::Group>& groups) {
  for (const auto& [entities, each] : groups) {
    const auto singles = row.first(entities);
    if (each == 1 && !std::ranges::is_sorted(singles)) std::ranges::sort(singles);
    for (int32_t next = 1; next < entities && each > 1; ++next) {
      for (int32_t at = next; at > 0; --at) {
        const auto earlier = row.subspan((at - 1) * each, each);
        const auto later = row.subspan(at * each, each);
        if (!std::ranges::lexicographical_compare(later, earlier)) break;
        std::ranges::swap_ranges(earlier, later);
      }
    }
    row = row.subspan(entities * each);
  }
}

template <class Number>
class Explorer {
 public:
  Explorer(const ir::Program& program, const Machine& machine, Effort& effort, Histories& histories,
           const std::function<void()>& pulse)
      : program_(&program),
        machine_(&machine),
        effort_(&effort),
        most_states_(effort.most_states()),
        histories_(&histories),
        pulse_(&pulse),
        cells_(machine.initial),
        queue_at_(machine.code.size()) {
    for (auto& [at, station] : machine.stations(effort)) {
      queue_at_[at] = queues_.size();
      queues_.push_back({at, StateSet(station.cells.size()), {}, std::move(station)});
    }
  }

  Observations<Number> explore() {
    run(0, Weights::one(), 1);
    while (first_waiting_ < queues_.size()) serve(queues_[first_waiting_++]);
    record_observations();
    return std::move(results_);
  }

 private:
  using Weights = std::conditional_t<std::is_same_v<Number, double>, RealWeights, WholeWeights>;
  using Weight = Weights::Weight;

  struct Queue {
    int32_t at;
    StateSet states;
    std::vector<Weight> weights;
    Machine::Station station;
  };

  /// An outcome of a draw, and the number of ways in which it comes about.
  using Outcomes = std::vector<std::pair<int32_t, int64_t>>;

  void serve(Queue& queue) {
    if (queue.weights.empty()) return;
    const std::vector<int32_t>& kept = queue.station.cells;
    StateSet states = std::exchange(queue.states, StateSet(kept.size()));
    std::vector<Weight> weights = std::exchange(queue.weights, {});
    const Machine::Code& code = machine_->code[queue.at];
    const auto unpack = [&](std::span<const int32_t> row) {
      for (size_t at = 0; at < kept.size(); ++at) cells_[kept[at]] = row[at];
    };
    if (code.action == Action::NextTurn) {
      record_observations();
      ++cells_[Machine::kTurn];
    }

    demand_work_for(queue.at, states.size());
    std::set<int64_t> totals;
    for (size_t state = 0; state < (code.action == Action::Draw ? states.size() : 1); ++state) {
      unpack(states.row(state));
      totals.insert(total_of(outcomes_of(code)));
    }
    weights_.begin_draw(totals);
    for (size_t state = 0; state < states.size(); ++state) {
      const std::span<const int32_t> row = states.row(state);
      unpack(row);
      const Outcomes& outcomes = outcomes_of(code);
      weights_.divide(weights[state], total_of(outcomes));
      for (size_t at = 0; at < outcomes.size(); ++at) {
        if (at > 0) unpack(row);
        cells_[code.result] = outcomes[at].first;
        run(code.action == Action::NextTurn ? code.target : queue.at + 1, weights[state],
            outcomes[at].second);
      }
    }
    waiting_ -= states.size();
    waiting_cells_ -= states.size() * kept.size();
    packed_bytes_ -= states.bytes();
  }

  /// Gives up at once if the work that a roll is sure to cause would pass the limit.
  void demand_work_for(int32_t at, uint64_t games) {
    const std::vector<Machine::Code>& code = machine_->code;
    if (code[at].action != Action::Roll || code[at].band != nullptr) return;
    uint64_t straight = 0;
    for (++at; code[at].action == Action::Compute || code[at].action == Action::Copy; ++at)
      ++straight;
    const uint64_t throws = throws_of(code[at - straight - 1]).size();
    if (work_ + (games * throws * straight) > most_states_ * kWorkPerState) throw TooManyStates();
  }

  static int64_t total_of(const Outcomes& outcomes) {
    return std::accumulate(outcomes.begin(), outcomes.end(), int64_t{0},
                           [](int64_t sum, const auto& outcome) { return sum + outcome.second; });
  }

  const Outcomes& outcomes_of(const Machine::Code& code) {
    if (code.action == Action::Roll) return throws_of(code);
    drawn_.clear();
    for (int32_t index = 0; code.action == Action::Draw && index < code.source->detail; ++index) {
      if (const int32_t weight = cells_[code.table[cells_[code.a] + index]]; weight > 0) {
        drawn_.emplace_back(index, weight);
      }
    }
    if (drawn_.size() == 1) drawn_.front().second = 1;
    if (drawn_.empty()) drawn_.emplace_back(ir::kNone, 1);
    return drawn_;
  }

  /// One throw stands for all that the code cannot tell from it.
  const Outcomes& throws_of(const Machine::Code& code) {
    const int32_t row = code.band == nullptr ? 0 : cells_[code.a];
    const auto [entry, is_new] = throws_.try_emplace({&code, row});
    if (!is_new) return entry->second;
    const ir::Dice& dice = program_->dice[code.source->subject];
    effort_->spend(dice.throws() * kStepsToFindState);
    std::map<int32_t, size_t> places;
    for (int32_t number = 0; number < dice.throws(); ++number) {
      int32_t seen_as = cells_[code.c] == 1 ? number : dice.totals()[number];
      if (code.band != nullptr) seen_as = program_->bands[code.band->subject].result(row, seen_as);
      const auto [place, is_first] = places.try_emplace(seen_as, places.size());
      if (is_first) entry->second.emplace_back(number, 0);
      ++entry->second[place->second].second;
    }
    return entry->second;
  }

  /// Takes one game on to its next station.
  void run(int32_t at, const Weight& weight, int64_t ways) {
    const Machine::Code* const all = machine_->code.data();
    int32_t* const cells = cells_.data();
    for (;; ++work_) {
      const Machine::Code& code = all[at++];
      const int32_t a = cells[code.a];
      // Most instructions are of these two sorts, and a test is quicker than the switch.
      if (code.action == Action::Copy) {
        cells[code.result] = a;
        continue;
      }
      if (code.action == Action::Compute) {
        cells[code.result] = compute(code, a, cells[code.b]);
        continue;
      }
      switch (code.action) {
        // An index is out of its table only in a value that nothing goes on to use.
        case Action::Load:
          cells[code.result] =
              a >= 0 && a < std::ssize(code.table) ? cells[code.table[a]] : code.source->range.low;
          break;
        case Action::Store: cells[code.table[a]] = cells[code.b]; break;
        case Action::JumpUnless: at = a == 0 ? code.target : at; break;
        case Action::JumpIf: at = a != 0 ? code.target : at; break;
        case Action::Observe:
          observe(cells_[code.c] * cells_[Machine::kTurn], a, weight, ways);
          break;
        case Action::Note: note_history(code); break;
        case Action::Stop: return;
        default: wait(queue_at_[at - 1], weight, ways); return;
      }
      if (work_ > next_review_) review_work();
    }
  }

  void review_work() {
    const uint64_t most = most_states_ * kWorkPerState;
    effort_->spend(work_ - std::exchange(work_paid_, work_) +
                   (std::exchange(searches_, 0) * kStepsToFindState));
    if (work_ > most) throw TooManyStates();
    next_review_ = std::min(work_ + kWorkBetweenReviews, most);
    if (work_ < next_pulse_) return;
    (*pulse_)();
    next_pulse_ = work_ + kWorkBetweenPulses;
  }

  void observe(int32_t turn, int32_t value, const Weight& weight, int64_t ways) {
    ++searches_;
    const size_t number = observed_.insert(std::array{turn, cells_[Machine::kHistory], value});
    observed_weights_.resize(observed_.size());
    weights_.add(observed_weights_[number], weight, ways);
    if (observed_.size() > most_states_ * kObservationsPerState) throw TooManyStates();
  }

  /// Dead cells hold whatever another game left there, so an operand can be out of its range. The
  /// result is then dead too, and only has to be harmless.
  [[gnu::always_inline]] int32_t compute(const Machine::Code& code, int32_t a, int32_t b) const {
    const ir::Instruction* source = code.source;
    const auto entry = [a](const std::vector<int32_t>& values) {
      return a >= 0 && a < std::ssize(values) ? values[a] : 0;
    };
    switch (code.op) {
      case Op::Equal: return a == b ? 1 : 0;
      case Op::Not: return a == 0 ? 1 : 0;
      case Op::Select: return a == 1 ? b : cells_[code.c];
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
          throw ReachesFault(Fault::of(*program_, *source, a, 0, cells_[Machine::kTurn]));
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

  void note_history(const Machine::Code& code) {
    std::vector<int32_t> history{cells_[Machine::kHistory]};
    for (const int32_t cell : code.table) history.push_back(cells_[cell]);
    if (histories_->size() > most_states_) throw TooManyStates();
    cells_[Machine::kHistory] =
        histories_->try_emplace(history, histories_->size() + 1).first->second;
  }

  void wait(size_t number, const Weight& weight, int64_t ways) {
    Queue& queue = queues_[number];
    const std::vector<int32_t>& kept = queue.station.cells;
    row_.resize(kept.size());
    for (size_t at = 0; at < kept.size(); ++at) row_[at] = cells_[kept[at]];
    sort_groups(row_, queue.station.groups);
    const uint64_t bytes_before = queue.states.bytes();
    const size_t state = queue.states.insert(row_);
    ++searches_;
    work_ += kept.size() + (weights_.bytes_each() / sizeof(int64_t));
    if (state == queue.weights.size()) {
      queue.weights.emplace_back();
      waiting_cells_ += kept.size();
      packed_bytes_ += queue.states.bytes() - bytes_before;
      ++waiting_;
      demand_room();
    }
    weights_.add(queue.weights[state], weight, ways);
    first_waiting_ = std::min(first_waiting_, number);
    if (work_ > next_review_) review_work();
  }

  void demand_room() const {
    const uint64_t bytes = (waiting_cells_ * sizeof(int32_t)) + (waiting_ * weights_.bytes_each());
    if (waiting_ > most_states_ || bytes > most_states_ * kBytesPerState ||
        packed_bytes_ > most_states_ * kPackedBytesPerState) {
      throw TooManyStates();
    }
  }

  void record_observations() {
    for (size_t number = 0; number < observed_.size(); ++number) {
      const std::span<const int32_t> row = observed_.row(number);
      results_[{row[0], row[1], row[2]}] += weights_.chance(observed_weights_[number]);
    }
    observed_ = StateSet(3);
    observed_weights_.clear();
    if (results_.size() > most_states_ * kObservationsPerState) throw TooManyStates();
  }

  const ir::Program* program_;
  const Machine* machine_;
  Effort* effort_;
  uint64_t most_states_;
  Histories* histories_;
  const std::function<void()>* pulse_;
  Weights weights_;

  std::vector<int32_t> cells_;
  std::vector<int32_t> row_;
  std::vector<Queue> queues_;
  std::vector<size_t> queue_at_;
  size_t first_waiting_ = SIZE_MAX;
  Outcomes drawn_;
  std::map<std::pair<const Machine::Code*, int32_t>, Outcomes> throws_;
  /// The observations of this turn, as rows.
  StateSet observed_{3};
  std::vector<Weight> observed_weights_;
  Observations<Number> results_;
  uint64_t waiting_ = 0;
  uint64_t waiting_cells_ = 0;
  uint64_t packed_bytes_ = 0;
  uint64_t work_ = 0;
  uint64_t work_paid_ = 0;
  uint64_t searches_ = 0;
  uint64_t next_pulse_ = 0;
  uint64_t next_review_ = 0;
};

}  // namespace

template <class Number>
Observations<Number> explore(const ir::Program& program, const Machine& machine, Effort& effort,
                             Histories& histories, const std::function<void()>& pulse) {
  return Explorer<Number>(program, machine, effort, histories, pulse).explore();
}

template Observations<double> explore(const ir::Program&, const Machine&, Effort&, Histories&,
                                      const std::function<void()>&);
template Observations<mpq_class> explore(const ir::Program&, const Machine&, Effort&, Histories&,
                                         const std::function<void()>&);

}  // namespace muster::solver
