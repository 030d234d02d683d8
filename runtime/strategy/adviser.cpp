#include "runtime/strategy/adviser.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "runtime/strategy/short_table.h"

namespace muster::strategy {

struct Adviser::Draft {
  Positions positions;
  /// There are none if they would be too many.
  std::optional<std::vector<Line>> lines;
  std::vector<Row> rows;
};

namespace {

Row row_of(const Line& line, const std::vector<Answer>& answers) {
  Row row{line.conditions, answers[line.answers.front()]};
  for (const size_t more : std::span(line.answers).subspan(1))
    std::ranges::copy(answers[more].options, std::back_inserter(row.answer.options));
  std::ranges::sort(row.answer.options, {}, [](int32_t one) { return static_cast<uint32_t>(one); });
  return row;
}

/// A list of whole throws is no help to a player, so the lines have to do without them.
std::optional<std::vector<Line>> readable_lines(Cases cases, Positions& positions,
                                                const ir::Program& program, Pace& pace) {
  const size_t throws = std::erase_if(cases.columns, [&](const Cases::Column& column) {
    const ir::Format& format = positions.signs().all()[column.reading.sign].format;
    return format.style == ir::Format::Style::Throw && program.dice[format.subject].count() > 1;
  });
  if (throws > 0 && !find_clashes(cases, pace).empty()) return std::nullopt;
  return shorten(cases, positions.plain_answers(), pace);
}

/// Neighbours that have one answer can come in any order, so they are put in that of their values.
void tidy(std::vector<Row>& rows) {
  const auto order = [](const Row& row) {
    std::vector<std::tuple<Reading, int32_t, std::vector<int32_t>>> key;
    key.reserve(row.conditions.size());
    for (const Condition& each : row.conditions) {
      key.emplace_back(each.reading,
                       each.run ? each.run->from.value_or(each.run->to.value_or(0)) : 0,
                       each.values);
    }
    return std::pair(-std::ssize(key), key);
  };
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(first, rows.end(),
                                   [&](const Row& row) { return row.answer != first->answer; });
    std::ranges::stable_sort(first, last, {}, order);
    first = last;
  }
}

/// It keeps only the signs that the rows use.
void fill(DecisionTable& table, std::vector<Row> rows, const Signs& signs) {
  std::map<size_t, size_t> numbers;
  const auto renumber = [&](size_t& sign) {
    const auto [number, is_new] = numbers.try_emplace(sign, numbers.size());
    if (is_new) table.signs.push_back(signs.all()[sign]);
    sign = number->second;
  };
  for (Row& row : rows) {
    for (Condition& condition : row.conditions) {
      renumber(condition.reading.sign);
      if (condition.reading.other) renumber(*condition.reading.other);
    }
  }
  table.rows = std::move(rows);
  table.lines = signs.lines();
}

}  // namespace

Adviser::Adviser(const Scene& scene, int32_t side, std::vector<NodeId> starts,
                 std::vector<bool> best_edges, Pace& pace)
    : scene_(&scene),
      graph_(scene.graph),
      side_(side),
      starts_(std::move(starts)),
      allowed_(std::move(best_edges)),
      pace_(&pace) {}

std::span<const Graph::Edge> Adviser::possible_at(NodeId node) const {
  const Graph::Node& held = (*graph_)[node];
  const std::span<const Graph::Edge> edges = graph_->edges(node);
  if (held.kind == Graph::Kind::Guess) return guesses_open_to(side_, *scene_, node);
  return held.kind == Graph::Kind::Choice && held.role != Role::Free ? edges.first(1) : edges;
}

std::vector<const Graph::Edge*> Adviser::allowed_at(NodeId node) const {
  std::vector<const Graph::Edge*> edges;
  for (const Graph::Edge& edge : graph_->edges(node)) {
    if (allowed_[graph_->number_of(edge)]) edges.push_back(&edge);
  }
  return edges;
}

Adviser::ByChoice Adviser::reach(const Conduct& conduct) const {
  std::vector<bool> is_reached(graph_->size());
  for (const NodeId start : starts_) is_reached[start] = true;
  ByChoice decisions;
  for (const NodeId node : std::views::reverse(graph_->last_first())) {
    if (!is_reached[node]) continue;
    pace_->tick(10 + (*graph_)[node].edges);
    if (graph_->is_decision(node, side_)) {
      decisions[graph_->post(node).choice->name].push_back(node);
      for (const Graph::Edge* edge : conduct(node)) is_reached[edge->to] = true;
    } else {
      for (const Graph::Edge& edge : possible_at(node)) is_reached[edge.to] = true;
    }
  }
  for (auto& [choice, nodes] : decisions) std::ranges::sort(nodes);
  return decisions;
}

void Adviser::shun(std::vector<bool>& is_lost) {
  const auto leads_to_loss = [&](const Graph::Edge& edge) -> bool { return is_lost[edge.to]; };
  for (const NodeId node : graph_->last_first()) {
    pace_->tick(10 + (*graph_)[node].edges);
    if (is_lost[node]) continue;
    if (!graph_->is_decision(node, side_)) {
      is_lost[node] = std::ranges::any_of(possible_at(node), leads_to_loss);
      continue;
    }
    for (const Graph::Edge& edge : graph_->edges(node)) {
      if (leads_to_loss(edge)) allowed_[graph_->number_of(edge)] = false;
    }
    is_lost[node] = allowed_at(node).empty();
  }
}

std::optional<Unknowable> Adviser::find_obstacle() {
  std::optional<std::pair<NodeId, Unknowable>> first;
  std::vector<bool> is_lost(graph_->size());
  for (bool has_clashed = true; has_clashed;) {
    has_clashed = false;
    const bool is_first_round = !first;
    for (auto& [choice, nodes] : reach([&](NodeId node) { return allowed_at(node); })) {
      Positions positions(*scene_, side_, std::move(nodes));
      for (const auto& clash : find_clashes(positions.as_cases(allowed_, *pace_), *pace_)) {
        has_clashed = true;
        for (const uint32_t each : clash) is_lost[positions.nodes()[each]] = true;
        const NodeId node = positions.nodes()[clash.front()];
        if (!is_first_round || (first && first->first < node)) continue;
        first.emplace(node, Unknowable(choice, side_, graph_->post(node).site->span,
                                       (*graph_)[node].turn, positions.secrets_among(clash)));
      }
    }
    if (has_clashed) shun(is_lost);
    if (first && std::ranges::any_of(starts_, [&](NodeId start) -> bool { return is_lost[start]; }))
      return first->second;
  }
  return std::nullopt;
}

Adviser::Drafts Adviser::draft(ByChoice nodes) const {
  Drafts drafts;
  for (auto& [choice, its_nodes] : nodes) {
    Draft made{{*scene_, side_, std::move(its_nodes)}};
    made.lines = readable_lines(made.positions.as_cases(allowed_, *pace_), made.positions,
                                scene_->game->program, *pace_);
    for (const Line& line : made.lines.value_or(std::vector<Line>{}))
      made.rows.push_back(row_of(line, made.positions.answers()));
    drafts.emplace(choice, std::move(made));
  }
  return drafts;
}

std::optional<Adviser::ByChoice> Adviser::reach_by(Drafts& drafts) const {
  bool is_sound = true;
  ByChoice reached = reach([&](NodeId node) {
    const auto found = drafts.find(graph_->post(node).choice->name);
    if (found != drafts.end() && !found->second.lines) return allowed_at(node);
    std::vector<const Graph::Edge*> edges;
    if (found != drafts.end()) {
      pace_->tick(found->second.rows.size());
      edges = found->second.positions.follow(found->second.rows, node);
    }
    is_sound &= !edges.empty() && std::ranges::all_of(edges, [&](const Graph::Edge* edge) -> bool {
      return allowed_[graph_->number_of(*edge)];
    });
    return edges;
  });
  return is_sound ? std::optional(std::move(reached)) : std::nullopt;
}

std::map<std::string, Adviser::Advice> Adviser::advise() {
  const ByChoice all = reach([&](NodeId node) { return allowed_at(node); });
  Drafts drafts = draft(all);
  std::optional<ByChoice> reached = reach_by(drafts);
  if (!reached) throw ir::InternalError("a table of best choices has a worse one");
  // The tables break ties, and so keep out of some positions that they have had to allow for.
  if (*reached != all) {
    const auto length = [](const Drafts& each) {
      std::vector<Line> lines;
      for (const auto& [choice, made] : each) {
        if (!made.lines) return std::optional<std::vector<Line>>();
        lines.insert(lines.end(), made.lines->begin(), made.lines->end());
      }
      return std::optional(lines);
    };
    Drafts fewer = draft(*reached);
    const auto before = length(drafts);
    const auto after = length(fewer);
    auto now_reached =
        after && (!before || is_shorter(*after, *before)) ? reach_by(fewer) : std::nullopt;
    if (now_reached)
      std::tie(drafts, reached) = std::pair(std::move(fewer), std::move(now_reached));
  }
  std::map<std::string, Advice> advice;
  for (auto& [choice, nodes] : reached.value()) {
    Draft& made = drafts.at(choice);
    DecisionTable table{
        .state = made.lines ? DecisionTable::State::Listed : DecisionTable::State::TooLong,
        .options = made.positions.options()};
    tidy(made.rows);
    fill(table, std::move(made.rows), made.positions.signs());
    advice[choice] = {std::move(table), std::move(nodes)};
  }
  return advice;
}

}  // namespace muster::strategy
