#include "runtime/strategy/positions.h"

#include <algorithm>
#include <set>

#include "runtime/strategy/slot_names.h"

namespace muster::strategy {
namespace {

/// For each position that the limit allows.
constexpr uint64_t kSignsPerState = 50;
constexpr int64_t kMostValuesToHave = 12;
constexpr size_t kMostSecretsNamed = 3;

}  // namespace

Positions::Positions(const Scene& scene, int32_t side, std::vector<NodeId> nodes)
    : scene_(&scene),
      graph_(scene.graph),
      side_(side),
      nodes_(std::move(nodes)),
      signs_(scene, side) {
  const ir::Format& format =
      scene.game->program.formats[graph_->post(nodes_.front()).choice->format];
  const int32_t kind = format.style == ir::Format::Style::Entity ? format.subject : ir::kNoId;
  std::set<int32_t> offered;
  for (const NodeId node : nodes_) {
    for (const Graph::Edge& edge : graph_->edges(node)) offered.insert(edge.label);
  }
  for (const int32_t option : offered) {
    if (answers_by_option_.contains(option)) continue;
    answers_.push_back({Answer::Sort::Among, scene.equals_of(kind, option)});
    for (const int32_t equal : answers_.back().options) {
      answers_by_option_[equal] = answers_.size() - 1;
      options_.push_back(equal);
    }
  }
  std::ranges::sort(options_, {}, [](int32_t option) { return static_cast<uint32_t>(option); });
  plain_answers_ = answers_.size();
  if (format.style == ir::Format::Style::Number)
    answers_.insert(answers_.end(), {{Answer::Sort::Highest}, {Answer::Sort::Lowest}});
  if (kind != ir::kNoId) add_answers_by_fields(kind);
}

void Positions::add_answers_by_fields(int32_t kind) {
  const ir::Program& program = scene_->game->program;
  std::set<const Post*> posts;
  for (const NodeId node : nodes_) posts.insert(&graph_->post(node));
  std::set<int32_t> fields;
  for (const Post* post : posts) {
    for (const auto& [where, place] : post->places) {
      const ir::Variable& held = program.variables[where.first];
      if (held.kind == kind && held.deck == ir::kNoId &&
          scene_->problem->hidden_from.contains(where.first)) {
        fields.insert(where.first);
      }
    }
  }
  for (const int32_t field : fields) {
    const ir::Range range = program.variables[field].range;
    if (Sign{.format = format_of_variable(program, field)}.is_ordered()) {
      answers_.push_back({Answer::Sort::Highest, {}, field});
      answers_.push_back({Answer::Sort::Lowest, {}, field});
    }
    for (int32_t value = range.low; range.width() <= kMostValuesToHave && value <= range.high;
         ++value)
      answers_.push_back({Answer::Sort::Having, {}, field, value});
  }
}

std::optional<std::vector<const Graph::Edge*>> Positions::edges_for(
    const Answer& answer, NodeId node, std::span<const int32_t> row) const {
  using Sort = Answer::Sort;
  std::vector<const Graph::Edge*> edges;
  int32_t wanted = answer.value;
  for (const Graph::Edge& edge : graph_->edges(node)) {
    if (answer.sort == Sort::Any || std::ranges::count(answer.options, edge.label) > 0)
      edges.push_back(&edge);
    if (answer.sort <= Sort::Among || edge.label == ir::kNone) continue;
    int32_t value = edge.label;
    if (answer.variable != ir::kNoId) {
      const auto& places = graph_->post(node).places;
      const auto place = places.find({answer.variable, edge.label});
      if (place == places.end() || !is_quantity(row[place->second]) ||
          has_side(scene_->game->hidden_from[answer.variable][edge.label], side_)) {
        return std::nullopt;
      }
      value = row[place->second];
    }
    const bool is_new_best =
        answer.sort != Sort::Having &&
        (edges.empty() || (answer.sort == Sort::Highest ? value > wanted : value < wanted));
    if (is_new_best) {
      edges.clear();
      wanted = value;
    }
    if (value == wanted) edges.push_back(&edge);
  }
  return edges;
}

std::vector<Cases::Column> Positions::varying_columns(Pace& pace) {
  struct Variety {
    int32_t first = kNotKept;
    bool varies = false;
    bool varies_at_a_post = false;
  };
  std::vector<Variety> varieties;
  std::map<int32_t, std::vector<int32_t>> first_at_posts;
  for (const NodeId node : nodes_) {
    const std::vector<Gauge>& gauges = signs_.gauges_at(node);
    varieties.resize(signs_.all().size());
    const std::span<const int32_t> row = graph_->row(node);
    std::vector<int32_t>& first_here = first_at_posts[(*graph_)[node].post];
    for (size_t at = 0; at < gauges.size(); ++at) {
      const int32_t value = signs_.seen(gauges[at], node, row);
      Variety& variety = varieties[gauges[at].sign];
      if (first_here.size() == at) first_here.push_back(value);
      if (variety.first == kNotKept) variety.first = value;
      variety.varies |= value != variety.first;
      variety.varies_at_a_post |= value != first_here[at];
    }
    pace.tick(gauges.size());
  }
  std::vector<Cases::Column> columns;
  for (size_t number = 0; number < varieties.size(); ++number) {
    const Sign& sign = signs_.all()[number];
    if (!varieties[number].varies) continue;
    const bool is_of_site = !varieties[number].varies_at_a_post || sign.sort >= Sign::Sort::Round;
    Cases::Column& column =
        columns.emplace_back(Reading{number}, sign.sort, sign.is_ordered(), is_of_site);
    if (sign.format.style == ir::Format::Style::Number && sign.sort >= Sign::Sort::Field &&
        sign.sort < Sign::Sort::Round) {
      column.unit =
          std::ranges::find(signs_.all(), sign.format, &Sign::format) - signs_.all().begin();
    }
  }
  return columns;
}

void Positions::mark_answers(Cases& cases, NodeId node, std::span<const int32_t> row,
                             const std::vector<bool>& allowed) const {
  const size_t number = cases.size++;
  cases.open.add_empty();
  cases.wrong.add_empty();
  const auto mark = [&](size_t answer, const Graph::Edge* edge) {
    cases.open.add(number, answer);
    if (edge == nullptr || !allowed[graph_->number_of(*edge)]) cases.wrong.add(number, answer);
  };
  for (const Graph::Edge& edge : graph_->edges(node)) {
    mark(0, &edge);
    mark(answers_by_option_.at(edge.label), &edge);
  }
  for (size_t answer = plain_answers_; answer < answers_.size(); ++answer) {
    for (const Graph::Edge* edge : edges_for(answers_[answer], node, row)
                                       .value_or(std::vector<const Graph::Edge*>{nullptr})) {
      mark(answer, edge);
    }
  }
}

Cases Positions::as_cases(const std::vector<bool>& allowed, Pace& pace) {
  Cases cases{.answers = answers_.size(),
              .columns = varying_columns(pace),
              .open = AnswerSets(answers_.size()),
              .wrong = AnswerSets(answers_.size())};
  if (uint64_t{nodes_.size()} * (cases.columns.size() + (4 * cases.open.words())) >
      scene_->problem->options.most_states * kSignsPerState) {
    throw solver::TooManyStates();
  }
  std::vector<Cases::Column*> columns(signs_.all().size());
  for (Cases::Column& column : cases.columns) {
    column.values.assign(nodes_.size(), kNotKept);
    columns[column.reading.sign] = &column;
  }
  for (const NodeId node : nodes_) {
    const std::span<const int32_t> row = graph_->row(node);
    for (const Gauge& gauge : signs_.gauges_at(node)) {
      if (columns[gauge.sign] != nullptr)
        columns[gauge.sign]->values[cases.size] = signs_.seen(gauge, node, row);
    }
    mark_answers(cases, node, row, allowed);
    pace.tick(row.size() + (answers_.size() * 10));
  }
  return cases;
}

std::vector<const Graph::Edge*> Positions::follow(const std::vector<Row>& rows, NodeId node) {
  const std::vector<Gauge>& gauges = signs_.gauges_at(node);
  const std::span<const int32_t> cells = graph_->row(node);
  std::vector<int32_t> values(signs_.all().size(), kNotKept);
  for (const Gauge& gauge : gauges) values[gauge.sign] = signs_.seen(gauge, node, cells);
  std::vector<const Graph::Edge*> taken;
  for (const Row& row : rows) {
    bool is_sure = true;
    const bool may_hold = std::ranges::all_of(row.conditions, [&](const Condition& condition) {
      const int32_t first = values[condition.reading.sign];
      const int32_t second = values[condition.reading.other.value_or(condition.reading.sign)];
      const bool is_kept = first != kNotKept && second != kNotKept;
      is_sure &= is_kept;
      return !is_kept || condition.holds(condition.reading.of(first, second));
    });
    if (!may_hold) continue;
    const auto edges = edges_for(row.answer, node, cells);
    if (!edges) break;
    taken.insert(taken.end(), edges->begin(), edges->end());
    if (is_sure && !edges->empty()) return taken;
  }
  return {};
}

std::vector<std::string> Positions::secrets_among(const std::vector<uint32_t>& cases) {
  std::map<size_t, std::set<int32_t>> truths;
  for (const uint32_t each : cases) {
    const NodeId node = nodes_[each];
    const std::span<const int32_t> row = graph_->row(node);
    for (const Gauge& gauge : signs_.gauges_at(node)) {
      if (!gauge.digest && signs_.seen(gauge, node, row) == kUnseen)
        truths[gauge.sign].insert(signs_.truth(gauge, node, row));
    }
  }
  std::vector<const Sign*> secrets;
  for (const auto& [sign, values] : truths) {
    if (values.size() > 1) secrets.push_back(&signs_.all()[sign]);
  }
  std::ranges::stable_sort(secrets, std::greater{}, &Sign::sort);
  const ir::Program& program = scene_->game->program;
  std::vector<std::string> names;
  for (const Sign* secret : secrets) {
    // What the ruleset has a name for says more than what the compiler has made of it.
    if (secret->sort < Sign::Sort::Field && secrets.front()->sort >= Sign::Sort::Field) break;
    // What is left in a deck is a secret only because of the hands that are dealt from it.
    const auto is_hand = [&](const Sign* other) {
      return other->variable != secret->variable && other->variable != ir::kNoId &&
             program.variables[other->variable].deck == secret->variable;
    };
    if (secret->variable != ir::kNoId && std::ranges::any_of(secrets, is_hand)) continue;
    const std::string name = secret->variable == ir::kNoId
                                 ? secret->name
                                 : holder_name(program, secret->variable, secret->slots.front());
    if (names.size() < kMostSecretsNamed && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  return names;
}

}  // namespace muster::strategy
