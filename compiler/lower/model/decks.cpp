#include "compiler/lower/model/decks.h"

#include <algorithm>
#include <numeric>

#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"

namespace muster {

using syntax::Declaration;
using syntax::Name;

int32_t Decks::id_of(const Declaration& declaration) {
  return ids_.get(declaration, model_.diagnostics, [&] {
    decks_.push_back(build(declaration));
    return static_cast<int32_t>(decks_.size()) - 1;
  });
}

Deck Decks::build(const Declaration& declaration) {
  Deck deck{&declaration};
  const Type count = Type::number({0, limits::kCardsInDeck});
  if (deck.syntax().kind) {
    const int32_t cards = model_.kinds.id_of(deck.syntax().kind);
    deck.card = model_.vocabulary.entity_type(cards);
    deck.counts.assign(model_.program.kinds[cards].size(), 1);
    if (const Field* copies = model_.fields.find(cards, "copies")) {
      if (copies->column == ir::kNoId || copies->type.base != Type::Base::Number ||
          !count.range.contains(copies->type.storage())) {
        throw Mistake(Code::WrongType, copies->declaration->span,
                      "'copies' counts the cards of {}, so it has to be a range such as '0 to 9' "
                      "that no rule changes.",
                      declaration.name.text);
      }
      std::copy_n(model_.program.columns[copies->column].values.begin(), deck.counts.size(),
                  deck.counts.begin());
    }
  } else {
    std::vector<Name> names;
    for (const syntax::Binding& card : deck.syntax().counts) {
      names.push_back(card.name);
      deck.counts.push_back(
          model_
              .constant(card.value, &count, fmt::format("The count of '{}' cards", card.name.text))
              .value);
    }
    deck.card = Type::one_of(distinct_words(names));
  }
  if (deck.counts.empty()) deck.counts = {0};
  const ir::Range range{0, std::ranges::max(deck.counts)};
  if (std::reduce(deck.counts.begin(), deck.counts.end(), int64_t{0}) > limits::kCardsInDeck ||
      int64_t{range.high} * deck.types() > ir::kNumberLimit) {
    throw Mistake(Code::Limit, declaration.name.span, "A deck can have at most {} cards.",
                  with_commas(limits::kCardsInDeck));
  }
  const std::string& name = declaration.name.text;
  deck.cards = model_.storage.add_variable({.name = name,
                                            .width = deck.types(),
                                            .range = range,
                                            .initial = deck.counts,
                                            .index_format = model_.vocabulary.format_of(deck.card)},
                                           declaration.span);
  ir::Variable discards = model_.program.variables[deck.cards];
  discards.name += ".discards";
  std::ranges::fill(discards.initial, 0);
  deck.discards = model_.storage.add_variable(discards, declaration.span);
  return deck;
}

}  // namespace muster
