// Games wait before each draw, where equal ones merge. The earliest station is always served first,
// so that all who will reach a later one are there when its turn comes.
#include "runtime/solver/explore.h"

#include <algorithm>
#include <array>

#include "runtime/solver/state_set.h"
#include "runtime/solver/weights.h"

namespace muster::solver {
namespace {

constexpr uint64_t kObservationsPerState = 4;
/// The rest of a state's bytes are left for the sets' tables, the weights and the machine.
constexpr uint64_t kPackedBytesPerState = 750;
constexpr uint64_t kStepsToSetUpTerm = 2000;

template <class Number>
class Explorer {
 public:
  Explorer(const ir::Program& program, const Machine& machine, const Machine::Stations& stations,
           Work& work, Histories& histories)
      : machine_(&machine),
        work_(&work),
        most_states_(work.most_states()),
        histories_(&histories),
        stepper_(program, machine, work),
        queue_at_(machine.code.size()) {
    queues_.reserve(stations.size());
    for (const auto& [at, station] : stations) {
      queue_at_[at] = queues_.size();
      queues_.push_back({at, StateSet(station.cells.size()), {}, &station});
    }
  }

  Observations<Number> observations() {
    serve_all();
    record_observations();
    return std::move(results_);
  }

  Outcomes<Number> endings(const Machine::Term& term, int32_t turn,
                           std::span<const int32_t> inputs) {
    stepper_.cells[Machine::kTurn] = turn;
    for (size_t at = 0; at < inputs.size(); ++at) stepper_.cells[term.inputs[at]] = inputs[at];
    Outcomes<Number> outcomes{.width = term.folds.size()};
    observed_ = StateSet(outcomes.width);
    serve_all();
    for (size_t number = 0; number < observed_.size(); ++number) {
      std::ranges::copy(observed_.row(number), std::back_inserter(outcomes.values));
    }
    weights_.share_out(observed_weights_, outcomes);
    return outcomes;
  }

 private:
  using Action = Machine::Action;
  using Weights = WeightsFor<Number>;
  using Weight = Weights::Weight;
  using Ways = Outcomes<Number>::Ways;

  struct Queue {
    int32_t at;
    StateSet states;
    std::vector<Weight> weights;
    const Machine::Station* station;
  };

  void serve_all() {
    go_on(0, Weights::one(), 1);
    while (first_waiting_ < queues_.size()) serve(queues_[first_waiting_++]);
  }

  void serve(Queue& queue) {
    if (queue.weights.empty()) return;
    const std::vector<int32_t>& kept = queue.station->cells;
    StateSet states = std::exchange(queue.states, StateSet(kept.size()));
    std::vector<Weight> weights = std::exchange(queue.weights, {});
    const Action action = machine_->code[queue.at].action;
    const auto unpack = [&, cells = stepper_.cells.data()](std::span<const int32_t> row) {
      for (size_t at = 0; at < kept.size(); ++at) cells[kept[at]] = row[at];
      for (const int32_t cell : queue.station->settled) cells[cell] = machine_->initial[cell];
    };
    const auto outcomes_for = [&](std::span<const int32_t> row) -> const Outcomes<Number>& {
      unpack(row);
      return stepper_.lumped_outcomes_at(queue.at, *queue.station);
    };
    if (action == Action::NextTurn) {
      record_observations();
      ++stepper_.cells[Machine::kTurn];
    }

    // Exact weights need all the totals first, and a sum can be too large to be worth starting.
    const bool looks_ahead =
        action == Action::Sum ||
        (!std::is_same_v<Number, double> && (action == Action::Draw || action == Action::Hits));
    uint64_t ways_on = 0;
    for (size_t state = 0; state < (looks_ahead ? states.size() : 1); ++state) {
      const Outcomes<Number>& outcomes = outcomes_for(states.row(state));
      ways_on += uint64_t{outcomes.size()} * (action == Action::Roll ? states.size() : 1);
      weights_.expect(outcomes.total);
    }
    demand_work_for(queue.at, ways_on);
    weights_.begin_draw();
    for (size_t state = 0; state < states.size(); ++state) {
      const std::span<const int32_t> row = states.row(state);
      const Outcomes<Number>& outcomes = outcomes_for(row);
      weights_.divide(weights[state], outcomes.total);
      const uint64_t steps_to_weigh =
          (words_in(outcomes.total) / 8) * (weights_.bytes_each() / sizeof(int64_t));
      work_->add(outcomes.size() * steps_to_weigh);
      for (size_t at = 0; at < outcomes.size(); ++at) {
        if (at > 0 || action == Action::Crowd) unpack(row);
        go_on(stepper_.take(queue.at, outcomes.row(at)), weights[state], outcomes.ways[at]);
      }
    }
    waiting_ -= states.size();
    waiting_cells_ -= uint64_t{states.size()} * kept.size();
    packed_bytes_ -= states.bytes();
  }

  /// Gives up at once if the work that a roll is sure to cause would pass the limit.
  void demand_work_for(int32_t at, uint64_t throws) {
    const std::vector<Machine::Code>& code = machine_->code;
    const bool is_plain_roll = code[at].action == Action::Roll && code[at].band == nullptr;
    if (!is_plain_roll && code[at].action != Action::Sum) return;
    uint64_t straight = 0;
    for (++at; code[at].action == Action::Compute || code[at].action == Action::Copy; ++at)
      ++straight;
    if (!work_->has_room_for(throws * straight)) throw TooManyStates();
  }

  /// Takes one game on to its next station.
  void go_on(int32_t at, const Weight& weight, const Ways& ways) {
    const std::vector<int32_t>& cells = stepper_.cells;
    for (;; ++at) {
      at = stepper_.run(at);
      const Machine::Code& code = machine_->code[at];
      switch (code.action) {
        case Action::Observe:
          observe(std::array{cells[code.c] * cells[Machine::kTurn], cells[Machine::kHistory],
                             cells[code.a]},
                  weight, ways);
          break;
        case Action::Note: note_history(code); break;
        case Action::Stop:
          if (!code.table.empty()) observe(gather(code.table), weight, ways);
          return;
        default: wait(queue_at_[at], weight, ways); return;
      }
    }
  }

  std::span<int32_t> gather(const std::vector<int32_t>& kept) {
    row_.resize(kept.size());
    for (size_t at = 0; at < kept.size(); ++at) row_[at] = stepper_.cells[kept[at]];
    return row_;
  }

  void observe(std::span<const int32_t> row, const Weight& weight, const Ways& ways) {
    work_->note_search();
    const size_t number = observed_.insert(row);
    observed_weights_.resize(observed_.size());
    weights_.add(observed_weights_[number], weight, ways);
    if (observed_.size() > most_states_ * kObservationsPerState) throw TooManyStates();
  }

  void note_history(const Machine::Code& code) {
    std::vector<int32_t>& cells = stepper_.cells;
    std::vector<int32_t> history{cells[Machine::kHistory]};
    for (const int32_t cell : code.table) history.push_back(cells[cell]);
    if (histories_->size() > most_states_) throw TooManyStates();
    cells[Machine::kHistory] =
        histories_->try_emplace(history, histories_->size() + 1).first->second;
  }

  void wait(size_t number, const Weight& weight, const Ways& ways) {
    Queue& queue = queues_[number];
    const std::span<int32_t> row = gather(queue.station->cells);
    queue.station->sort(row);
    const uint64_t bytes_before = queue.states.bytes();
    const size_t state = queue.states.insert(row);
    if (state == queue.weights.size()) {
      queue.weights.emplace_back();
      waiting_cells_ += row.size();
      packed_bytes_ += queue.states.bytes() - bytes_before;
      ++waiting_;
      demand_room();
    }
    weights_.add(queue.weights[state], weight, ways);
    first_waiting_ = std::min(first_waiting_, number);
    work_->note_search();
    work_->add(row.size() + (weights_.bytes_each() / sizeof(int64_t)));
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
      Number chance = weights_.chance(observed_weights_[number]);
      const auto [result, is_new] = results_.try_emplace({row[0], row[1], row[2]});
      result->second = is_new ? std::move(chance) : Number(result->second + chance);
    }
    observed_ = StateSet(3);
    observed_weights_.clear();
    if (results_.size() > most_states_ * kObservationsPerState) throw TooManyStates();
  }

  const Machine* machine_;
  Work* work_;
  uint64_t most_states_;
  Histories* histories_;
  Weights weights_;
  Stepper<Number> stepper_;

  std::vector<int32_t> row_;
  std::vector<Queue> queues_;
  std::vector<size_t> queue_at_;
  size_t first_waiting_ = SIZE_MAX;
  /// The observations of this turn, or the endings of a term, as rows.
  StateSet observed_{3};
  std::vector<Weight> observed_weights_;
  Observations<Number> results_;
  uint64_t waiting_ = 0;
  uint64_t waiting_cells_ = 0;
  uint64_t packed_bytes_ = 0;
};

}  // namespace

template <class Number>
Observations<Number> explore(const ir::Program& program, const Machine& machine, Effort& effort,
                             Histories& histories, const std::function<void()>& pulse) {
  Work work(effort, pulse);
  const Machine::Stations stations = machine.stations(effort);
  return Explorer<Number>(program, machine, stations, work, histories).observations();
}

template <class Number>
Outcomes<Number> explore_term(const ir::Program& program, const Machine::Term& term, int32_t turn,
                              std::span<const int32_t> inputs, Work& work) {
  work.add(kStepsToSetUpTerm + term.machine.code.size());
  Histories none;
  return Explorer<Number>(program, term.machine, term.stations, work, none)
      .endings(term, turn, inputs);
}

template Observations<double> explore(const ir::Program&, const Machine&, Effort&, Histories&,
                                      const std::function<void()>&);
template Observations<mpq_class> explore(const ir::Program&, const Machine&, Effort&, Histories&,
                                         const std::function<void()>&);
template Outcomes<double> explore_term(const ir::Program&, const Machine::Term&, int32_t,
                                       std::span<const int32_t>, Work&);
template Outcomes<mpq_class> explore_term(const ir::Program&, const Machine::Term&, int32_t,
                                          std::span<const int32_t>, Work&);

}  // namespace muster::solver
