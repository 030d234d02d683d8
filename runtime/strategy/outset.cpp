#include "runtime/strategy/outset.h"

#include <algorithm>
#include <functional>
#include <set>

namespace muster::strategy {
namespace {

constexpr uint64_t kStepsToCarryChance = 200;

class WorldFinder {
 public:
  WorldFinder(const Scene& scene, int32_t viewer, Pace& pace)
      : scene_(&scene),
        graph_(scene.graph),
        viewer_(viewer),
        pace_(&pace),
        signs_(scene, viewer),
        ranks_(graph_->size()) {
    for (uint32_t rank = 0; rank < ranks_.size(); ++rank) ranks_[graph_->last_first()[rank]] = rank;
  }

  std::vector<World> find() {
    const uint64_t last_step =
        pace_->steps() + (scene_->problem->options.most_states * solver::kWorkPerState);
    std::vector<World> worlds;
    for (branch({graph_->root()}); !pending_.empty();) {
      const NodeId start = pending_.back();
      pending_.pop_back();
      if (World world = follow(start); !world.empty()) worlds.push_back(std::move(world));
      if (pace_->steps() > last_step) throw solver::TooManyStates();
    }
    return worlds;
  }

 private:
  void branch(const Graph::Edge& edge) {
    if (branched_.insert(edge.to).second) pending_.push_back(edge.to);
  }

  bool is_as_seen(NodeId node, const Waiting& waiting) {
    if (graph_->post(node).choice->name != waiting.choice ||
        graph_->post(node).site->place != waiting.place) {
      return false;
    }
    const std::vector<Gauge>& gauges = signs_.gauges_at(node);
    const std::span<const int32_t> row = graph_->row(node);
    return viewer_ != scene_->problem->side || std::ranges::all_of(gauges, [&](const Gauge& gauge) {
             const Sign& sign = signs_.all()[gauge.sign];
             const int32_t value = signs_.seen(gauge, node, row);
             const auto agrees_with = [&](const auto& seen, const auto& key) {
               const auto found = seen.find(key);
               return found == seen.end() || found->second == value;
             };
             if (sign.sort == Sign::Sort::Name ||
                 (sign.sort == Sign::Sort::Working && sign.span.file < 0))
               return agrees_with(waiting.names, sign.name);
             return sign.slots.size() != 1 ||
                    agrees_with(waiting.slots, std::pair(sign.variable, sign.slots.front()));
           });
  }

  World follow(NodeId start) {
    const Problem& problem = *scene_->problem;
    World world;
    std::map<uint32_t, mpq_class, std::greater<>> chances{{ranks_[start], 1}};
    while (!chances.empty()) {
      const auto next = chances.extract(chances.begin());
      const NodeId id = graph_->last_first()[next.key()];
      const Graph::Node& node = (*graph_)[id];
      std::span<const Graph::Edge> edges = graph_->edges(id);
      pace_->tick(kStepsToCarryChance * (1 + edges.size()));
      // A free choice is a station even where it has nothing to offer.
      const bool is_forced = node.role == Role::Free && edges.size() == 1;
      if (node.kind == Graph::Kind::Guess) {
        const bool is_for_figure = viewer_ == problem.side && graph_->post(id).guess->is_as_given;
        for (const Graph::Edge& edge :
             is_for_figure ? edges.first(1) : guesses_open_to(viewer_, *scene_, id))
          branch(edge);
      } else if (!problem.waiting) {
        world.emplace_back(id, 1);
      } else if (node.kind == Graph::Kind::Choice && node.side == problem.side && !is_forced) {
        if (node.turn == problem.waiting->turn && is_as_seen(id, *problem.waiting))
          world.emplace_back(id, next.mapped());
      } else if ((node.role == Role::Free || node.role == Role::Led) && !is_forced) {
        for (const Graph::Edge& edge : edges) branch(edge);
      } else if (node.turn <= problem.waiting->turn) {
        mpq_class ways = 0;
        for (const Graph::Edge& edge : edges) ways += graph_->exact_ways(edge);
        for (const Graph::Edge& edge : edges)
          chances[ranks_[edge.to]] += next.mapped() * graph_->exact_ways(edge) / ways;
      }
    }
    return world;
  }

  const Scene* scene_;
  const Graph* graph_;
  int32_t viewer_;
  Pace* pace_;
  Signs signs_;
  std::vector<uint32_t> ranks_;
  std::set<NodeId> branched_;
  std::vector<NodeId> pending_;
};

}  // namespace

std::vector<World> worlds_of_side(const Scene& scene, Pace& pace) {
  std::vector<World> worlds = WorldFinder(scene, scene.problem->side, pace).find();
  if (worlds.empty()) throw Unreachable();
  return worlds;
}

std::vector<NodeId> starts_for(int32_t side, const Scene& scene, Pace& pace) {
  if (!scene.problem->waiting) return {scene.graph->root()};
  std::vector<NodeId> starts;
  for (const World& world : WorldFinder(scene, side, pace).find()) {
    for (const auto& [node, chance] : world) starts.push_back(node);
  }
  return starts;
}

}  // namespace muster::strategy
