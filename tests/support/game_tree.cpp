#include "tests/support/game_tree.h"

#include <algorithm>
#include <numeric>

#include "runtime/passes/prepare.h"

namespace muster::testing {

/// One game from its start, with a script for its dice and choices. It notes the first that the
/// script does not reach.
class GameTree::Playing final : private Host {
 public:
  Playing(const Bytecode& bytecode, const Terms& terms, const std::vector<int32_t>& script)
      : program_(&bytecode.program()),
        terms_(&terms),
        script_(&script),
        game_(bytecode, {}, this, Game::Players::Attending) {}

  /// Gives nothing for a fault. `heard` gets all that a side that has to choose has been told.
  std::optional<Node> play(std::vector<int32_t>& heard) {
    while (game_.play() == Game::Status::Waiting && !next_) {
      const Game::Question asked = game_.question();
      if (const auto answer = scripted(true)) {
        game_.answer(*answer);
        continue;
      }
      const auto place_of = [&](int32_t option) -> size_t {
        return std::ranges::find(asked.options, option) - asked.options.begin();
      };
      Node node{asked.side, place_of(asked.policy_answer)};
      node.outcomes = asked.options;
      if (terms_->advice) {
        for (const int32_t option : terms_->advice(game_, names_))
          node.advised.push_back(place_of(option));
      }
      heard = heard_[asked.side];
      heard.insert(heard.end(), asked.options.begin(), asked.options.end());
      return node;
    }
    if (next_ || game_.status() == Game::Status::Faulted) return next_;
    const int32_t ending = game_.slots(program_->measures.front().variable).front();
    return Node{.ending = ending == ir::kNone ? terms_->none_counts_as : ending};
  }

 private:
  std::optional<int32_t> scripted(bool is_of_rules) {
    if (past_used_ < terms_->past.size()) {
      // What a policy would have suggested is of no account once the answer is known.
      return is_of_rules ? terms_->past[past_used_++] : kAnyOutcome;
    }
    return used_ < script_->size() ? std::optional((*script_)[used_++]) : std::nullopt;
  }

  std::optional<int32_t> supply(const ir::Instruction& chance, std::span<const int32_t> ways) {
    const auto given = scripted(chance.stream == ir::Stream::Rules);
    if (given || next_) return given == kAnyOutcome ? std::nullopt : given;
    Node& node = next_.emplace();
    for (int32_t outcome = 0; outcome < std::ssize(ways); ++outcome) {
      if (ways[outcome] == 0) continue;
      node.outcomes.push_back(outcome);
      node.ways.push_back(ways[outcome]);
    }
    return std::nullopt;
  }

  std::optional<int32_t> supply_throw(const ir::Instruction& roll) override {
    return supply(roll, std::vector<int32_t>(program_->dice[roll.subject].throws(), 1));
  }

  std::optional<int32_t> supply_draw(const ir::Instruction& draw,
                                     std::span<const int32_t> weights) override {
    return supply(draw, weights);
  }

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Message& message = program_->messages[say.subject];
    const bool is_put = message.channel == ir::Message::Channel::Put;
    if (say.stream == ir::Stream::Policies) {
      if (is_put) coming_names_[message.parts.front().text] = {operands[0], operands[1]};
      return;
    }
    if (is_put) {
      names_.clear();
      for (const auto& [name, said] : std::exchange(coming_names_, {})) {
        if (said.first == ir::kEveryone || said.first == operands[0]) names_[name] = said.second;
      }
    }
    for (int32_t side = 0; side < program_->kinds[ir::kSideKind].size(); ++side) {
      if (operands[0] != ir::kEveryone && operands[0] != side) continue;
      heard_[side].insert(heard_[side].end(), {game_.turn(), say.subject});
      heard_[side].insert(heard_[side].end(), operands.begin(), operands.end());
    }
  }

  static constexpr int32_t kAnyOutcome = -1;

  const ir::Program* program_;
  const Terms* terms_;
  const std::vector<int32_t>* script_;
  Game game_;
  size_t past_used_ = 0;
  size_t used_ = 0;
  std::optional<Node> next_;
  std::map<int32_t, std::vector<int32_t>> heard_;
  std::map<std::string, int32_t> names_;
  std::map<std::string, std::pair<int32_t, int32_t>> coming_names_;
};

std::optional<GameTree> GameTree::of(const ir::Program& compiled, Terms terms, size_t most_nodes) {
  const ir::Program program = ir::prepare_for_watching(compiled);
  const Bytecode bytecode(program);
  GameTree tree;
  tree.terms_ = std::move(terms);
  std::map<std::vector<int32_t>, size_t> knowledge;
  std::vector<std::vector<int32_t>> scripts{{}};
  while (tree.nodes_.size() < scripts.size()) {
    const std::vector<int32_t> script = std::move(scripts[tree.nodes_.size()]);
    std::vector<int32_t> heard;
    std::optional<Node> node = Playing(bytecode, tree.terms_, script).play(heard);
    if (!node || scripts.size() > most_nodes) return std::nullopt;
    node->knowledge = knowledge.try_emplace(heard, knowledge.size()).first->second;
    for (const int32_t outcome : node->outcomes) {
      node->next.push_back(scripts.size());
      scripts.emplace_back(script).push_back(outcome);
    }
    tree.nodes_.push_back(std::move(*node));
  }
  return tree;
}

mpq_class GameTree::value(size_t node, const Conduct& conduct) const {
  const Node& here = nodes_[node];
  if (here.ending) return *here.ending;
  if (here.side == ir::kNone) {
    mpq_class sum = 0;
    for (size_t at = 0; at < here.next.size(); ++at)
      sum += value(here.next[at], conduct) * here.ways[at];
    return sum / std::reduce(here.ways.begin(), here.ways.end());
  }
  if (!is_player(here.side)) return value(here.next[here.policy], conduct);
  const std::vector<size_t> held_to = conduct(here);
  std::vector<mpq_class> values;
  for (size_t at = 0; at < here.next.size(); ++at) {
    if (held_to.empty() || std::ranges::count(held_to, at) > 0)
      values.push_back(value(here.next[at], conduct));
  }
  return wants_more(here.side) == held_to.empty() ? std::ranges::max(values)
                                                  : std::ranges::min(values);
}

mpq_class GameTree::under_policies() const {
  return value(0, [](const Node& node) { return std::vector{node.policy}; });
}

mpq_class GameTree::with_all_in_view() const {
  return value(0, [](const Node&) { return std::vector<size_t>{}; });
}

std::map<int32_t, mpq_class> GameTree::first_options() const {
  const Node* first = nodes_.data();
  while (first->side == ir::kNone) first = &nodes_[first->next.front()];
  std::map<int32_t, mpq_class> values;
  for (size_t at = 0; at < first->next.size(); ++at) {
    values[first->outcomes[at]] =
        value(first->next[at], [](const Node&) { return std::vector<size_t>{}; });
  }
  return values;
}

mpq_class GameTree::by_advice(int32_t player) const {
  return value(0, [&](const Node& node) {
    return node.side == player ? node.advised : std::vector<size_t>{};
  });
}

/// A policy grows an answer for each new thing that it can come to know, and the policies are gone
/// through as the digits of a number are.
std::optional<mpq_class> GameTree::by_every_policy(int32_t player, size_t most_policies) const {
  struct Digit {
    size_t knowledge;
    size_t options;
  };
  std::vector<Digit> digits;
  std::map<size_t, size_t> answers;
  const Conduct by_policy = [&](const Node& node) {
    if (node.side != player) return std::vector<size_t>{};
    const auto [answer, is_new] = answers.try_emplace(node.knowledge);
    if (is_new) digits.push_back({node.knowledge, node.next.size()});
    return std::vector{answer->second};
  };
  mpq_class best = value(0, by_policy);
  double at_least = 1;
  for (const Digit& digit : digits) at_least *= static_cast<double>(digit.options);
  if (at_least > static_cast<double>(most_policies)) return std::nullopt;
  for (size_t tried = 1; tried < most_policies; ++tried) {
    while (!digits.empty() && ++answers[digits.back().knowledge] == digits.back().options) {
      answers.erase(digits.back().knowledge);
      digits.pop_back();
    }
    if (digits.empty()) return best;
    const mpq_class next = value(0, by_policy);
    best = wants_more(player) ? std::max(best, next) : std::min(best, next);
  }
  return std::nullopt;
}

}  // namespace muster::testing
