// What there is to look at in the positions of a choice.
#pragma once

#include <map>
#include <vector>

#include "runtime/strategy/digests.h"
#include "runtime/strategy/graph.h"

namespace muster::strategy {

/// A solved slice, with all that is needed to read it.
struct Scene {
  const OpenGame* game;
  const Problem* problem;
  const Graph* graph;
  /// The graph has such entities in no fixed order, so nothing may be said of one alone.
  solver::Symmetry symmetry;

  /// Those that it can be swapped with, itself included.
  std::vector<int32_t> equals_of(int32_t kind, int32_t entity) const;
};

/// The edges of a guess that a side has to reckon with. That is just one if it knows the answer.
std::span<const Graph::Edge> guesses_open_to(int32_t side, const Scene& scene, NodeId guess);

/// How to read one sign from the row of a position.
struct Gauge {
  /// Its place among the signs.
  size_t sign = 0;
  /// With none, it always shows `fixed`.
  std::vector<size_t> places;
  int32_t fixed = 0;
  /// Where the row says whether the side knows it, if that can vary.
  std::optional<size_t> known_at;
  bool is_hidden = false;
  /// Of the faces in the places, or with dice of the throw in the one place.
  std::optional<Digest> digest;
  const ir::Dice* dice = nullptr;
};

/// The signs of some choices of one side, which has a gauge for each at the posts that keep it.
class Signs {
 public:
  Signs(const Scene& scene, int32_t side) : scene_(&scene), side_(side) {}

  const std::vector<Gauge>& gauges_at(NodeId node);
  /// What the side sees, which can be `kUnseen`.
  int32_t seen(const Gauge& gauge, NodeId node, std::span<const int32_t> row) const;
  /// What is really there.
  int32_t truth(const Gauge& gauge, NodeId node, std::span<const int32_t> row) const;

  const std::vector<Sign>& all() const { return signs_; }
  const std::vector<ir::Span>& lines() const { return lines_; }

 private:
  size_t number_of(Sign sign);
  void add_site(std::vector<Gauge>& gauges, const Post& post);
  void add_digests(std::vector<Gauge>& gauges, Gauge faces, const Sign& of, ir::Range range);
  void add_slots(std::vector<Gauge>& gauges, const Post& post);
  void add_counts(std::vector<Gauge>& gauges, const Post& post, int32_t variable);
  Sign sign_of_slot(const Post& post, int32_t variable, int32_t slot) const;

  const Scene* scene_;
  int32_t side_;
  std::vector<Sign> signs_;
  std::multimap<std::string, size_t> numbers_;
  std::vector<ir::Span> lines_;
  std::map<int32_t, std::vector<Gauge>> gauges_;
};

}  // namespace muster::strategy
