#include "services/strategy/unknowns.h"

#include <algorithm>
#include <numeric>

#include "services/play/unfinished.h"
#include "services/rules/outlook.h"
#include "services/strategy/knowledge.h"

namespace muster {
namespace {

using strategy::Unknown;

constexpr size_t kMostTriedValues = 256;
constexpr int64_t kMostStepsToDeal = 1'000'000;

/// Its first value is the one given.
Unknown unknown_slot(const ir::Program& program, int32_t variable, int32_t slot, int32_t given) {
  const ir::Range range = program.variables[variable].range;
  Unknown unknown{{{variable, slot}}, {{given}}, std::cmp_greater(range.width(), kMostTriedValues)};
  if (unknown.is_sample) {
    unknown.values.push_back({given == range.low ? range.high : range.low});
    return unknown;
  }
  for (int32_t value = range.low; value <= range.high; ++value) {
    if (value != given) unknown.values.push_back({value});
  }
  if (range.optional && given != ir::kNone) unknown.values.push_back({ir::kNone});
  return unknown;
}

/// The face-down piles that share some cards, and every way in which those can lie among them.
class Deals {
 public:
  struct Pile {
    int32_t variable;
    int32_t first_slot;
    /// If it is there for all to count.
    std::optional<int32_t> size;
  };

  /// The last pile is the deck, which has whatever is left.
  std::vector<Pile> piles;
  /// How many there are of each type.
  std::vector<int32_t> cards;

  /// There are no values if they are too many, or if the piles cannot hold the cards.
  Unknown all() {
    for (const Pile& pile : piles) {
      for (int32_t type = 0; type < std::ssize(cards); ++type)
        unknown_.slots.emplace_back(pile.variable, pile.first_slot + type);
    }
    if (std::ranges::min(cards) >= 0) deal();
    if (is_too_much()) unknown_.values.clear();
    return std::move(unknown_);
  }

 private:
  bool is_too_much() const {
    return unknown_.values.size() > kMostTriedValues || steps_ > kMostStepsToDeal;
  }

  /// Tries each count in each slot. A deck can have too many types to recurse through.
  void deal() {
    // For each slot that is filled, the cards that its pile still wanted and the most it can take.
    std::vector<std::pair<int32_t, int32_t>> filled;
    for (int32_t wanted = piles.front().size.value_or(0); !is_too_much();) {
      const size_t pile = dealt_.size() / cards.size();
      size_t type = dealt_.size() % cards.size();
      ++steps_;
      if (pile + 1 == piles.size()) {
        std::ranges::copy(cards, std::back_inserter(unknown_.values.emplace_back(dealt_)));
        filled.emplace_back(wanted, -1);
        dealt_.push_back(0);
      } else {
        const bool has_size = piles[pile].size.has_value();
        const int32_t later =
            std::reduce(cards.begin() + static_cast<ptrdiff_t>(type) + 1, cards.end());
        filled.emplace_back(wanted, has_size ? std::min(wanted, cards[type]) : cards[type]);
        cards[type] -= dealt_.emplace_back(has_size ? std::max(wanted - later, 0) : 0);
      }
      while (dealt_.back() > filled.back().second) {
        cards[type] += dealt_.back();
        dealt_.pop_back();
        filled.pop_back();
        if (dealt_.empty()) return;
        type = (dealt_.size() - 1) % cards.size();
        ++dealt_.back();
        --cards[type];
      }
      wanted = type + 1 == cards.size() ? piles[dealt_.size() / cards.size()].size.value_or(0)
                                        : filled.back().first - dealt_.back();
    }
  }

  Unknown unknown_;
  std::vector<int32_t> dealt_;
  int64_t steps_ = 0;
};

class SecretGuesser {
 public:
  SecretGuesser(const CompiledRules& rules, const Session& session, int32_t viewer,
                ir::Standing& standing)
      : rules_(&rules),
        program_(&rules.program()),
        hidden_(&rules.outlook().secrets_from(viewer).hidden),
        session_(&session),
        standing_(&standing) {}

  std::vector<Unknown> guess() {
    for (int32_t id = 0; id < std::ssize(program_->variables); ++id) {
      const ir::Variable& variable = program_->variables[id];
      if (std::ranges::count((*hidden_)[id], true) == 0) continue;
      if (variable.deck == id) guess_cards(id);
      if (variable.deck == ir::kNoId) guess_slots(id);
    }
    return std::move(unknowns_);
  }

 private:
  void guess_slots(int32_t id) {
    const ir::Variable& variable = program_->variables[id];
    const PossibleValues& possible =
        possible_ ? *possible_ : possible_.emplace(possible_secrets(*session_));
    for (int32_t slot = 0; slot < variable.size(); ++slot) {
      if (!(*hidden_)[id][slot]) continue;
      const auto found = possible.find({variable.name, slot});
      if (found != possible.end() && found->second.size() <= kMostTriedValues) {
        Unknown unknown{{{id, slot}}, {}};
        for (const int32_t value : found->second) unknown.values.push_back({value});
        add(std::move(unknown));
      } else if (standing_->place > 0 || variable.known_to != ir::kNoId) {
        unknowns_.push_back(unknown_slot(*program_, id, slot, variable.initial[slot]));
      }
    }
  }

  /// From before any step that is unfinished, as the standing is.
  std::optional<int32_t> size_of(int32_t id, int32_t owner) {
    const auto& fields = rules_->outline().fields;
    const auto field = std::ranges::find(fields, id, &Outline::Field::variable);
    if (field == fields.end() || field->has_secret_size) return std::nullopt;
    if (!settled_ && session_->game().status() == Game::Status::Waiting)
      settled_ = before_move(*session_, opener_of(*session_));
    const ir::Variable& pile = program_->variables[id];
    const auto& played = session_->program().variables;
    const auto same = std::ranges::find(played, pile.name, &ir::Variable::name) - played.begin();
    const auto counts = (settled_ ? *settled_ : *session_)
                            .game()
                            .slots(static_cast<int32_t>(same))
                            .subspan(static_cast<size_t>(owner) * pile.width, pile.width);
    return std::reduce(counts.begin(), counts.end());
  }

  /// Where each side has its own deck, a pile is taken to hold its owner's cards.
  int32_t deck_owner(int32_t deck, const ir::Variable& pile, int32_t owner) const {
    if (program_->variables[deck].kind == ir::kNoId || pile.kind == ir::kNoId) return 0;
    return pile.kind == ir::kSideKind ? owner
                                      : std::max(program_->kinds[pile.kind].sides[owner], 0);
  }

  /// The cards that are not in sight are those that the deck began with, less those that are.
  void guess_cards(int32_t deck) {
    const int32_t types = program_->variables[deck].width;
    std::vector<Deals> deals(program_->variables[deck].size() / types);
    for (int32_t id = std::ssize(program_->variables) - 1; id >= 0; --id) {
      const ir::Variable& pile = program_->variables[id];
      for (int32_t first = 0; pile.deck == deck && first < pile.size(); first += types) {
        Deals& its = deals[deck_owner(deck, pile, first / types)];
        const bool is_hidden = (*hidden_)[id][first];
        its.cards.resize(types);
        for (int32_t slot = first; slot < first + types; ++slot) {
          its.cards[slot - first] +=
              pile.initial[slot] - (is_hidden ? 0 : standing_->slots[id][slot]);
        }
        if (is_hidden && id != deck) its.piles.push_back({id, first, size_of(id, first / types)});
      }
    }
    for (int32_t owner = 0; owner < std::ssize(deals); ++owner) {
      deals[owner].piles.push_back({deck, owner * types, std::nullopt});
      add(deals[owner].all());
    }
  }

  void add(Unknown deal) {
    for (size_t at = 0; at < deal.slots.size() && !deal.values.empty(); ++at)
      standing_->slots[deal.slots[at].first][deal.slots[at].second] = deal.values.front()[at];
    if (deal.values.size() == 1) return;
    if (deal.values.empty()) {
      deal.is_sample = true;
      deal.values = {std::vector<int32_t>(deal.slots.size(), 0),
                     std::vector<int32_t>(deal.slots.size(), 1)};
    }
    unknowns_.push_back(std::move(deal));
  }

  const CompiledRules* rules_;
  const ir::Program* program_;
  const std::vector<std::vector<bool>>* hidden_;
  const Session* session_;
  ir::Standing* standing_;
  std::unique_ptr<Session> settled_;
  std::optional<PossibleValues> possible_;
  std::vector<Unknown> unknowns_;
};

}  // namespace

std::vector<Unknown> unknown_orders(const CompiledRules& rules, strategy::Sides sides) {
  const ir::Program& program = rules.program();
  std::vector<Unknown> unknowns;
  for (const auto& [variable, slots] : secrets_of_fields(rules)) {
    if (!is_set_by_players(rules, variable)) continue;
    for (int32_t slot = 0; slot < std::ssize(slots); ++slot) {
      if ((slots[slot] & sides) == 0) continue;
      unknowns.push_back(
          unknown_slot(program, variable, slot, program.variables[variable].initial[slot]));
      unknowns.back().is_as_given = true;
    }
  }
  return unknowns;
}

std::vector<Unknown> unknown_secrets(const CompiledRules& rules, const Session& session,
                                     int32_t viewer, ir::Standing& standing) {
  return SecretGuesser(rules, session, viewer, standing).guess();
}

}  // namespace muster
