#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "runtime/solver/slice.h"
#include "runtime/strategy/graph.h"

namespace muster::strategy {

/// How much a side keeps in mind beyond what the goal still depends on. More makes more positions,
/// and can let it work a secret out.
enum class Memory : uint8_t {
  Little,
  /// All the names in force, and what has been heard of secrets.
  NamesAndWitnesses,
  Everything,
};

/// The graph of one slice, with the code that it points into.
struct Walk {
  solver::Question question;
  std::unique_ptr<Graph> graph;
  /// Whether anything in it may be hidden from anyone.
  bool has_secrets = false;
  /// The sides and names of the free choices, and of those that are put somewhere outside it too.
  std::set<std::pair<int32_t, std::string>> choices;
  std::set<std::pair<int32_t, std::string>> choices_outside;
};

/// Cuts from an open game the parts that a goal or a check depends on, and walks them. All of it
/// throws what `Graph` does.
class Slices {
 public:
  Slices(const OpenGame& game, const Problem& problem, Pace& pace);

  std::unique_ptr<Walk> walk_to_goal(bool swaps_entities, Memory memory);
  /// Gives a check that was too much to settle, if there is one.
  std::optional<ir::Span> rule_out_faults(bool only_of_policies);

 private:
  using Site = solver::Site;

  bool may_put(Site choice, int32_t side) const;
  bool is_hidden(int32_t slot) const;
  std::vector<int32_t> witnesses_of(const solver::Slice& slice, solver::Effort& effort);
  bool follows_from(const solver::Slice& slice, Site site, std::map<Site, bool>& known);
  /// The stores of the sights that need nothing outside the slice.
  std::vector<Site> sights_in(const solver::Slice& slice, Memory memory);
  void list_choices(const solver::Slice& slice, Walk& walk) const;
  void make_graph(Walk& walk, const solver::Slice& slice, bool swaps_entities,
                  const std::vector<int32_t>& remembered, solver::Effort& effort);

  const OpenGame* game_;
  const Problem* problem_;
  Pace* pace_;
  std::vector<Site> choices_;
  solver::Slicer slicer_;
  /// The sites that some walk has followed to the end of every game.
  std::set<Site> walked_;
};

}  // namespace muster::strategy
