#include "runtime/strategy/strategy.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "runtime/strategy/adviser.h"
#include "runtime/strategy/outset.h"
#include "runtime/strategy/slices.h"
#include "runtime/strategy/valuation.h"

namespace muster::strategy {
namespace {

/// A choice that has more options than this is not given a figure for each, unless it is waiting.
constexpr size_t kMostValuedOptions = 24;

/// One walk, valued.
class Appraisal {
 public:
  Appraisal(const OpenGame& game, const Problem& problem, std::unique_ptr<Walk> walk, Pace& pace)
      : walk_(std::move(walk)),
        scene_{&game, &problem, walk_->graph.get(), walk_->question.symmetry},
        graph_(scene_.graph),
        pace_(&pace),
        valuation_(*graph_, problem, pace),
        worlds_(worlds_of_side(scene_, pace)) {
    if (!problem.only_tries_replies) players_.push_back(problem.side);
    for (int32_t side = 0; side < game.program.kinds[ir::kSideKind].size(); ++side) {
      if (problem.has_replies && side != problem.side) players_.push_back(side);
    }
  }
  Appraisal(const Appraisal&) = delete;
  Appraisal& operator=(const Appraisal&) = delete;
  ~Appraisal() = default;

  bool swaps_entities() const { return scene_.symmetry.kind != ir::kNoId; }
  bool has_secrets() const { return walk_->has_secrets; }
  Figure value() const { return figure_of(worlds_, std::identity{}); }

  /// What keeps some player from making best choices by what it sees.
  std::optional<Unknowable> find_obstacle() {
    for (const int32_t side : players_) {
      advisers_.emplace_back(scene_, side, starts_for(side, scene_, *pace_),
                             valuation_.best_edges(), *pace_);
      if (auto obstacle = advisers_.back().find_obstacle()) return obstacle;
    }
    return std::nullopt;
  }

  /// It is empty if swapping has left it unclear which option is which.
  std::vector<OptionValue> options_now() const { return option_values(worlds_); }

  /// With `has_advice`, it is for after no obstacle has been found.
  std::vector<DecisionTable> tables(bool has_advice) {
    std::vector<DecisionTable> tables;
    for (size_t player = 0; player < players_.size(); ++player) {
      std::map<std::string, Adviser::Advice> advice;
      if (has_advice) advice = advisers_[player].advise();
      for (const ir::Choice* choice : choices_of(players_[player])) {
        const bool is_elsewhere = walk_->choices_outside.contains({players_[player], choice->name});
        DecisionTable table{.state = has_advice ? DecisionTable::State::NeverArises
                                                : DecisionTable::State::TooLong};
        if (const auto found = advice.find(choice->name); found != advice.end()) {
          table = std::move(found->second.table);
          if (!is_elsewhere) table.values = values_if_alike(found->second.nodes);
        } else if (is_elsewhere && has_advice) {
          table = {.rows = {{}}};
        }
        table.side = players_[player];
        table.choice = choice->name;
        table.format = scene_.game->program.formats[choice->format];
        tables.push_back(std::move(table));
      }
    }
    return tables;
  }

 private:
  /// One for each name, in the order of play.
  std::vector<const ir::Choice*> choices_of(int32_t side) const {
    std::vector<const ir::Choice*> choices;
    for (const auto& [id, site] : scene_.game->sites) {
      const ir::Choice& choice = scene_.game->program.choices[id];
      if (walk_->choices.contains({side, choice.name}) &&
          std::ranges::count(choices, choice.name, &ir::Choice::name) == 0) {
        choices.push_back(&choice);
      }
    }
    return choices;
  }

  Figure figure_of(const std::vector<World>& worlds,
                   const std::function<NodeId(NodeId)>& next) const {
    std::vector<mpq_class> means;
    for (const World& world : worlds) {
      mpq_class sum = 0;
      mpq_class all = 0;
      for (const auto& [node, chance] : world) {
        sum += chance * valuation_.of(next(node));
        all += chance;
      }
      means.emplace_back(sum / all);
    }
    const auto [low, high] = std::ranges::minmax_element(means);
    return {valuation_.as_chance(*low), valuation_.as_chance(*high),
            valuation_.are_equal(*low, *high)};
  }

  const Graph::Edge* edge_for(NodeId node, int32_t option) const {
    const std::span<const Graph::Edge> edges = graph_->edges(node);
    const auto found = std::ranges::find(edges, option, &Graph::Edge::label);
    return found == edges.end() ? nullptr : &*found;
  }

  /// Whether every node offers the same options, and ones that can be swapped are as good as each
  /// other.
  bool has_plain_options(const std::vector<NodeId>& nodes) const {
    const ir::Format& format =
        scene_.game->program.formats[graph_->post(nodes.front()).choice->format];
    const int32_t kind = format.style == ir::Format::Style::Entity ? format.subject : ir::kNoId;
    return std::ranges::all_of(nodes, [&](NodeId node) {
      return std::ranges::equal(graph_->edges(node), graph_->edges(nodes.front()), {},
                                &Graph::Edge::label, &Graph::Edge::label) &&
             std::ranges::all_of(graph_->edges(node), [&](const Graph::Edge& edge) {
               return std::ranges::all_of(scene_.equals_of(kind, edge.label), [&](int32_t equal) {
                 const Graph::Edge* other = edge_for(node, equal);
                 return other != nullptr &&
                        valuation_.are_equal(valuation_.of(other->to), valuation_.of(edge.to));
               });
             });
    });
  }

  bool can_be_played_from(const std::vector<NodeId>& starts) const {
    return !has_secrets() || std::ranges::none_of(players_, [&](int32_t side) {
      return Adviser(scene_, side, starts, valuation_.best_edges(), *pace_)
          .find_obstacle()
          .has_value();
    });
  }

  std::vector<OptionValue> option_values(const std::vector<World>& worlds) const {
    std::vector<NodeId> nodes;
    for (const World& world : worlds)
      std::ranges::copy(std::views::keys(world), std::back_inserter(nodes));
    std::vector<OptionValue> values;
    if (!has_plain_options(nodes)) return values;
    for (const Graph::Edge& offered : graph_->edges(nodes.front())) {
      OptionValue& value = values.emplace_back(offered.label, std::nullopt, true);
      std::vector<NodeId> afterwards;
      for (const NodeId node : nodes) {
        const Graph::Edge& edge = *edge_for(node, offered.label);
        afterwards.push_back(edge.to);
        value.is_best &= valuation_.best_edges()[graph_->number_of(edge)];
      }
      if (can_be_played_from(afterwards)) {
        value.figure =
            figure_of(worlds, [&](NodeId node) { return edge_for(node, offered.label)->to; });
      }
      value.is_best &= value.figure.has_value();
    }
    return values;
  }

  std::vector<OptionValue> values_if_alike(const std::vector<NodeId>& nodes) const {
    const std::span<const Graph::Edge> first = graph_->edges(nodes.front());
    const auto has_same_values = [&](NodeId node) {
      return std::ranges::equal(
          graph_->edges(node), first, [&](const auto& one, const auto& other) {
            return one.label == other.label &&
                   valuation_.are_equal(valuation_.of(one.to), valuation_.of(other.to));
          });
    };
    if (first.size() > kMostValuedOptions || !std::ranges::all_of(nodes, has_same_values))
      return {};
    World world;
    for (const NodeId node : nodes) world.emplace_back(node, 1);
    return option_values({world});
  }

  std::unique_ptr<Walk> walk_;
  Scene scene_;
  const Graph* graph_;
  Pace* pace_;
  Valuation valuation_;
  std::vector<World> worlds_;
  std::vector<int32_t> players_;
  std::vector<Adviser> advisers_;
};

/// Whether a table has had to use something that the ruleset has no name for.
bool has_nameless_signs(const Strategy& strategy) {
  return std::ranges::any_of(strategy.tables, [](const DecisionTable& table) {
    return std::ranges::count(table.signs, Sign::Sort::Working, &Sign::sort) > 0;
  });
}

/// Tries ever fuller views of the game, since each has more positions than the last.
class Search {
 public:
  Search(const OpenGame& game, const Problem& problem, Pace& pace)
      : game_(&game),
        problem_(&problem),
        pace_(&pace),
        slices_(game, problem, pace),
        memory_(problem.waiting ? Memory::NamesAndWitnesses : Memory::Little) {}

  Strategy find() {
    try {
      while (!try_view()) {
      }
    } catch (const solver::TooManyStates&) {
      if (!best_ && !obstacle_) throw;
    }
    if (best_) return std::move(*best_);
    if (obstacle_) throw Unknowable(*obstacle_);
    throw ir::InternalError("the search for best choices has ended with nothing");
  }

 private:
  /// Returns true if no fuller view can do better.
  bool try_view() {
    auto walk = slices_.walk_to_goal(swaps_entities_, memory_);
    if (!std::exchange(has_sought_faults_, true)) doubt_ = slices_.rule_out_faults(false);
    Appraisal appraisal(*game_, *problem_, std::move(walk), *pace_);
    std::optional<Unknowable> obstacle = appraisal.find_obstacle();
    const bool has_figure = !obstacle || !appraisal.has_secrets();
    Strategy strategy{.value = appraisal.value(), .doubt = doubt_};
    if (problem_->waiting && has_figure) strategy.now = appraisal.options_now();
    const bool has_now = !problem_->waiting || !strategy.now.empty() || !appraisal.swaps_entities();
    if (has_figure && has_now && (!obstacle || !best_)) {
      strategy.tables = appraisal.tables(!obstacle);
      best_ = std::move(strategy);
    }
    if (!obstacle && has_now) {
      if (memory_ != Memory::Little || !best_ || !has_nameless_signs(*best_)) return true;
      memory_ = Memory::NamesAndWitnesses;
      return false;
    }
    if (appraisal.swaps_entities()) {
      swaps_entities_ = false;
      return false;
    }
    if (!appraisal.has_secrets()) throw ir::InternalError("a choice cannot be put into a table");
    obstacle_ = std::move(obstacle);
    return std::exchange(memory_, Memory::Everything) == Memory::Everything;
  }

  const OpenGame* game_;
  const Problem* problem_;
  Pace* pace_;
  Slices slices_;
  bool swaps_entities_ = true;
  Memory memory_;
  bool has_sought_faults_ = false;
  std::optional<ir::Span> doubt_;
  std::optional<Unknowable> obstacle_;
  /// It may lack its tables, or have ones that a fuller view would word better.
  std::optional<Strategy> best_;
};

Strategy advise(const OpenGame& game, const Problem& problem, Pace& pace) {
  return Search(game, problem, pace).find();
}

std::optional<Figure> value_of_policies(const OpenGame& game, const Problem& problem, Pace& pace) {
  try {
    Slices slices(game, problem, pace);
    auto walk =
        slices.walk_to_goal(true, problem.waiting ? Memory::NamesAndWitnesses : Memory::Little);
    slices.rule_out_faults(true);
    return Appraisal(game, problem, std::move(walk), pace).value();
  } catch (const solver::TooManyStates&) {
    return std::nullopt;
  } catch (const ChoiceFault&) {
    return std::nullopt;
  } catch (const NoNumber&) {
    return std::nullopt;
  } catch (const Unknowable&) {
    return std::nullopt;
  }
}

/// What the side has seen in the waiting step can show that another has not kept to its policy.
template <class Result>
Result with_opening(const ir::Program& program, const Problem& problem, bool has_players,
                    Pace& pace, Result (*work)(const OpenGame&, const Problem&, Pace&)) {
  try {
    return work(OpenGame(program, problem, {has_players, false}), problem, pace);
  } catch (const Unreachable&) {
    return work(OpenGame(program, problem, {has_players, true}), problem, pace);
  }
}

}  // namespace

Strategy find_best(const ir::Program& program, const Problem& problem) {
  Pace pace(problem.options);
  Strategy strategy = with_opening(program, problem, true, pace, advise);
  if (!problem.only_tries_replies)
    strategy.under_policies = with_opening(program, problem, false, pace, value_of_policies);
  return strategy;
}

}  // namespace muster::strategy
