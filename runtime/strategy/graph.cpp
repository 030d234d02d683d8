// Positions are gone through in the order in which they are found, so the way to a fault is as
// short as any.
#include "runtime/strategy/graph.h"

#include <algorithm>
#include <utility>

#include "runtime/solver/slice.h"
#include "runtime/solver/stepper.h"
#include "runtime/strategy/slot_names.h"

namespace muster::strategy {

namespace {

using solver::Machine;
using Action = Machine::Action;

/// For each position that the limit allows. The rest of its bytes are for its value and its signs.
constexpr uint64_t kGraphBytesPerState = solver::kBytesPerState / 2;
constexpr uint64_t kBytesToFindNode = 24;
constexpr size_t kBitsInDouble = 53;

}  // namespace

template <class Number>
class Walker {
 public:
  Walker(Graph& graph, const OpenGame& game, const Machine& machine, solver::Effort& effort,
         Pace& pace)
      : graph_(&graph),
        game_(&game),
        machine_(&machine),
        pace_(&pace),
        work_(effort, [&pace] { pace.tick(Pace::kStepsBetweenLooks); }),
        stepper_(game.program, machine, work_),
        post_at_(machine.code.size()) {
    const ir::SlotLayout layout(game.program);
    std::map<int32_t, std::pair<int32_t, int32_t>> slots;
    for (const auto& [slot, cell] : machine.slot_cells) {
      const int32_t variable = solver::variable_of(layout, slot);
      slots[cell] = {variable, slot - layout.first_slot[variable]};
    }
    for (auto& [at, station] : machine.stations(effort)) {
      post_at_[at] = ir::append(graph.posts_, post_for(machine.code[at], station, slots));
      // A row ends with its turn.
      graph.rows_.emplace_back(station.cells.size() + 1);
      halts_.push_back({at, std::move(station), {}});
    }
  }

  void walk() {
    try {
      graph_->root_ = run_from(0);
      for (NodeId node = 0; node < graph_->size(); ++node) {
        in_hand_ = node;
        pace_->set_progress(node, graph_->size());
        if ((*graph_)[node].kind != Graph::Kind::End) expand(node);
      }
    } catch (const solver::ReachesFault& reached) {
      throw ChoiceFault(reached.fault, choices_so_far());
    }
  }

 private:
  struct Halt {
    int32_t at;
    Machine::Station station;
    /// For each row.
    std::vector<NodeId> nodes;
  };

  Post post_for(const Machine::Code& code, const Machine::Station& station,
                const std::map<int32_t, std::pair<int32_t, int32_t>>& slots) const {
    Post post;
    if (code.action == Action::Roll && game_->guesses.contains(code.source->subject))
      post.guess = game_->guesses.at(code.source->subject);
    if (code.action != Action::Choose) return post;
    post.site = &game_->sites.at(code.source->subject);
    post.choice = &game_->program.choices[code.source->subject];
    for (size_t place = 0; place < station.cells.size(); ++place) {
      if (const auto slot = slots.find(station.cells[place]); slot != slots.end())
        post.places[slot->second] = place;
    }
    return post;
  }

  NodeId add(const Graph::Node& node) {
    if (graph_->size() >= work_.most_states()) throw solver::TooManyStates();
    bytes_ += sizeof(Graph::Node) + kBytesToFindNode;
    parents_.push_back(in_hand_.value_or(0));
    return ir::append(graph_->nodes_, node);
  }

  NodeId run_from(int32_t from) {
    const int32_t at = stepper_.run(from);
    const Machine::Code& code = machine_->code[at];
    const std::vector<int32_t>& cells = stepper_.cells;
    if (!code.is_station()) {
      const int32_t ending = code.action == Action::Observe ? cells[code.a] : 0;
      const auto [end, is_new] = ends_.try_emplace(ending);
      return is_new ? end->second = add({.row = ending}) : end->second;
    }
    const int32_t post = post_at_[at];
    Halt& halt = halts_[post];
    row_.clear();
    for (const int32_t cell : halt.station.cells) row_.push_back(cells[cell]);
    halt.station.sort(row_);
    row_.push_back(cells[Machine::kTurn]);
    work_.add(row_.size());
    work_.note_search();
    solver::StateSet& rows = graph_->rows_[post];
    const uint64_t bytes_before = rows.bytes();
    const size_t row = rows.insert(row_);
    if (row < halt.nodes.size()) return halt.nodes[row];
    bytes_ += rows.bytes() - bytes_before;
    Graph::Node node{
        .kind = graph_->posts_[post].guess == nullptr ? Graph::Kind::Chance : Graph::Kind::Guess,
        .turn = row_.back(),
        .post = post,
        .row = static_cast<int32_t>(row)};
    if (code.action == Action::Choose) {
      node.kind = Graph::Kind::Choice;
      node.side = static_cast<int8_t>(cells[code.a]);
      node.role = graph_->posts_[post].site->role_of(cells[code.a]);
    }
    return halt.nodes.emplace_back(add(node));
  }

  /// The policy's answer comes first, if it is asked for.
  std::vector<int32_t> options_at(const Machine::Code& code, Role role,
                                  const ir::Choice& choice) const {
    const std::vector<int32_t>& cells = stepper_.cells;
    std::vector<int32_t> options;
    if (role != Role::Free) options.push_back(cells[code.b]);
    if (role != Role::Free && role != Role::Led) return options;
    for (int32_t option = 0; option < game_->program.variables[choice.options].size(); ++option) {
      if (cells[code.table[option]] == 1) options.push_back(option);
    }
    if (choice.may_decline || options.empty()) options.push_back(ir::kNone);
    return options;
  }

  void expand(NodeId id) {
    const Graph::Node node = (*graph_)[id];
    const Halt& halt = halts_[node.post];
    const Machine::Code& code = machine_->code[halt.at];
    const std::span<const int32_t> row = graph_->row(id);
    held_.assign(row.begin(), row.end());
    const auto restore = [&] {
      for (size_t at = 0; at < halt.station.cells.size(); ++at)
        stepper_.cells[halt.station.cells[at]] = held_[at];
      stepper_.cells[Machine::kTurn] = node.turn + (code.action == Action::NextTurn ? 1 : 0);
    };
    const auto follow = [&](std::span<const int32_t> outcome, double ways) {
      restore();
      label_in_hand_ = outcome.front();
      const NodeId next = run_from(stepper_.take(halt.at, outcome));
      graph_->edges_.push_back({next, label_in_hand_, ways});
      ++graph_->nodes_[id].edges;
      bytes_ += sizeof(Graph::Edge);
      if (bytes_ > work_.most_states() * kGraphBytesPerState || graph_->edge_count() == UINT32_MAX)
        throw solver::TooManyStates();
    };
    graph_->nodes_[id].first_edge = graph_->edge_count();
    restore();
    if (node.kind == Graph::Kind::Choice) {
      for (const int32_t option : options_at(code, node.role, *graph_->post(id).choice))
        follow({&option, 1}, 1);
      return;
    }
    const solver::Outcomes<Number>& outcomes = stepper_.outcomes_at(halt.at);
    for (size_t at = 0; at < outcomes.size(); ++at)
      follow(outcomes.row(at), noted(outcomes.ways[at]));
    if (node.kind == Graph::Kind::Guess) demand_whole_guess(id);
  }

  /// For the edge that comes next.
  static double noted(double ways) { return ways; }
  double noted(const mpz_class& ways) {
    if (mpz_sizeinbase(ways.get_mpz_t(), 2) <= kBitsInDouble) return ways.get_d();
    graph_->large_ways_[graph_->edge_count()] = ways;
    bytes_ += (solver::words_in(ways) + 8) * sizeof(uint64_t);
    return 0;
  }

  /// Two samples of a secret come to one position only if nothing goes on to read it.
  void demand_whole_guess(NodeId id) const {
    const Unknown& guess = *graph_->post(id).guess;
    const std::span<const Graph::Edge> edges = graph_->edges(id);
    if (guess.is_sample && edges.front().to != edges.back().to) {
      throw Unknowable(
          "", 0, {}, 0,
          {holder_name(game_->program, guess.slots.front().first, guess.slots.front().second)});
    }
  }

  std::vector<ChoiceFault::Step> choices_so_far() const {
    std::vector<ChoiceFault::Step> steps;
    int32_t label = label_in_hand_;
    for (NodeId id = in_hand_.value_or(0); in_hand_;) {
      if ((*graph_)[id].role == Role::Free &&
          (label != ir::kNone || graph_->post(id).choice->may_decline)) {
        const ir::Choice& choice = *graph_->post(id).choice;
        steps.push_back(
            {(*graph_)[id].side, choice.name,
             ir::describe(game_->program, game_->program.formats[choice.format], label)});
      }
      if (id == graph_->root()) break;
      const NodeId child = std::exchange(id, parents_[id]);
      label = std::ranges::find(graph_->edges(id), child, &Graph::Edge::to)->label;
    }
    std::ranges::reverse(steps);
    return steps;
  }

  Graph* graph_;
  const OpenGame* game_;
  const Machine* machine_;
  Pace* pace_;
  solver::Work work_;
  solver::Stepper<Number> stepper_;
  std::vector<int32_t> post_at_;
  std::vector<Halt> halts_;
  std::map<int32_t, NodeId> ends_;
  /// For each node, the one from which it was first reached.
  std::vector<NodeId> parents_;
  std::optional<NodeId> in_hand_;
  int32_t label_in_hand_ = 0;
  std::vector<int32_t> row_;
  std::vector<int32_t> held_;
  uint64_t bytes_ = 0;
};

Graph::Graph(const OpenGame& game, const Machine& machine, bool has_fractions,
             solver::Effort& effort, Pace& pace) {
  if (has_fractions) {
    Walker<mpq_class>(*this, game, machine, effort, pace).walk();
  } else {
    Walker<double>(*this, game, machine, effort, pace).walk();
  }
  put_in_order(pace);
}

mpq_class Graph::exact_ways(const Edge& edge) const {
  const auto large = large_ways_.find(number_of(edge));
  return large == large_ways_.end() ? mpq_class(edge.ways) : mpq_class(large->second);
}

/// Every game ends, so there are no cycles.
void Graph::put_in_order(Pace& pace) {
  std::vector<uint32_t> ways_in(size());
  for (const Edge& edge : edges_) ++ways_in[edge.to];
  last_first_.reserve(size());
  last_first_.push_back(root_);
  for (size_t next = 0; next < last_first_.size(); ++next) {
    pace.tick(10);
    for (const Edge& edge : edges(last_first_[next])) {
      if (--ways_in[edge.to] == 0) last_first_.push_back(edge.to);
    }
  }
  if (last_first_.size() != size()) throw ir::InternalError("a game can go round for ever");
  std::ranges::reverse(last_first_);
}

}  // namespace muster::strategy
