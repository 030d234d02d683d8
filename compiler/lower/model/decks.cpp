#include "compiler/lower/model/decks.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/check/cells.h"
#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"

namespace muster {

using syntax::Declaration;
using syntax::Name;

constexpr ir::Range kCopies{0, limits::kCardsInDeck};

int32_t Decks::id_of(const Declaration& declaration) {
  return ids_.get(declaration, model_.diagnostics, [&] {
    decks_.push_back(build(declaration));
    return static_cast<int32_t>(decks_.size()) - 1;
  });
}

void Decks::count_entities(Deck& deck, int32_t copies_of_deck) {
  const int32_t cards = model_.kinds.id_of(deck.syntax().kind);
  deck.card = model_.vocabulary.entity_type(cards);
  std::vector<int32_t> counts(model_.program.kinds[cards].size(), 1);
  if (const Field* copies = model_.fields.find(cards, "copies")) {
    if (copies->column == ir::kNoId || copies->type.base != Type::Base::Number ||
        !kCopies.contains(copies->type.storage())) {
      throw Mistake(Code::WrongType, copies->declaration->span,
                    "'copies' counts the cards of {}, so it has to be a range such as '0 to 9' "
                    "that no rule changes.",
                    deck.declaration->name.text);
    }
    std::copy_n(model_.program.columns[copies->column].values.begin(), counts.size(),
                counts.begin());
  }
  if (counts.empty()) counts = {0};
  // A card that has a side is in that side's deck alone.
  const Field* owner = deck.syntax().for_each_side ? model_.fields.find(cards, "side") : nullptr;
  const bool has_owners =
      owner != nullptr && owner->column != ir::kNoId && owner->type.is_entity(ir::kSideKind);
  for (int32_t side = 0; side < copies_of_deck; ++side) {
    for (size_t card = 0; card < counts.size(); ++card) {
      const int32_t own = has_owners ? owner->fixed_values[card] : ir::kNone;
      deck.counts.push_back(own == ir::kNone || own == side ? counts[card] : 0);
    }
  }
}

void Decks::count_listed(Deck& deck, int32_t copies_of_deck) {
  std::vector<Name> words;
  std::vector<ir::Range> runs;
  std::set<int32_t> numbers;
  for (const syntax::Binding& card : deck.syntax().counts) {
    if (is_word(card.name.text)) {
      runs.push_back(ir::Range::exactly(ir::kFirstWord + ir::append(words, card.name)));
      continue;
    }
    runs.push_back(Pattern(card.name).values(model_.vocabulary, Type::number()).front());
    if (std::ssize(numbers) + runs.back().width() > limits::kRepeats) {
      throw Mistake(Code::Limit, card.name.span, "A deck can have at most {} different numbers.",
                    with_commas(limits::kRepeats));
    }
    for (int32_t number = runs.back().low; number <= runs.back().high; ++number) {
      if (!numbers.insert(number).second)
        throw Mistake(Code::Duplicate, card.name.span, "'{}' is in this list twice.", number);
    }
  }
  deck.card = Type::one_of(distinct_words(words));
  if (!numbers.empty()) {
    deck.card = {
        Type::Base::Number, ir::kNoId, deck.card.words, {*numbers.begin(), *numbers.rbegin()}};
    for (const ir::Range run : runs) {
      for (int32_t value = run.low; value <= run.high; ++value) deck.values.push_back(value);
    }
  }

  std::vector<std::vector<int32_t>> by_side(copies_of_deck);
  for (size_t at = 0; at < runs.size(); ++at) {
    const syntax::Binding& card = deck.syntax().counts[at];
    const auto count_for = model_.evaluator.per_entity(
        model_, deck.syntax().for_each_side ? ir::kSideKind : ir::kNoId, card.value,
        Type::number(kCopies), fmt::format("The count of '{}' cards", card.name.text));
    for (int32_t side = 0; side < copies_of_deck; ++side)
      by_side[side].insert(by_side[side].end(), runs[at].width(), count_for(side));
  }
  for (const std::vector<int32_t>& counts : by_side)
    std::ranges::copy(counts, std::back_inserter(deck.counts));
}

Deck Decks::build(const Declaration& declaration) {
  Deck deck{&declaration};
  const bool for_each_side = deck.syntax().for_each_side;
  model_.kinds.need_sides |= for_each_side;
  const int32_t copies_of_deck = for_each_side ? model_.program.kinds[ir::kSideKind].size() : 1;
  if (deck.syntax().kind) {
    count_entities(deck, copies_of_deck);
  } else {
    count_listed(deck, copies_of_deck);
  }
  deck.types = static_cast<int32_t>(deck.counts.size()) / copies_of_deck;
  model_.effort.budget.spend_on_values(std::ssize(deck.counts), declaration.span);

  // One side's cards can end up in another's piles.
  std::vector<int64_t> in_all(deck.types);
  for (size_t at = 0; at < deck.counts.size(); ++at) in_all[at % deck.types] += deck.counts[at];
  const int64_t most = std::ranges::max(in_all);
  if (std::reduce(in_all.begin(), in_all.end()) > limits::kCardsInDeck) {
    throw Mistake(Code::Limit, declaration.name.span, "A deck can have at most {} cards.",
                  with_commas(limits::kCardsInDeck));
  }
  if (most * deck.types > ir::kNumberLimit) {
    throw Mistake(Code::Limit, declaration.name.span,
                  "A deck of {} different cards can have at most {} copies of any one.",
                  with_commas(deck.types), with_commas(ir::kNumberLimit / deck.types));
  }

  std::vector<std::string> labels;
  labels.reserve(deck.values.size());
  for (const int32_t value : deck.values)
    labels.push_back(model_.vocabulary.describe(Constant{deck.card, value}));
  deck.cards = model_.storage.add_variable(
      {.name = declaration.name.text,
       .kind = for_each_side ? ir::kSideKind : ir::kNoId,
       .width = deck.types,
       .range = {0, static_cast<int32_t>(most)},
       .initial = deck.counts,
       .index_format = labels.empty() ? model_.vocabulary.format_of(deck.card)
                                      : model_.vocabulary.format_of_labels(labels)},
      declaration.span);
  model_.program.variables[deck.cards].deck = deck.cards;
  ir::Variable discards = model_.program.variables[deck.cards];
  discards.name += ".discards";
  std::ranges::fill(discards.initial, 0);
  deck.discards = model_.storage.add_variable(discards, declaration.span);
  return deck;
}

}  // namespace muster
