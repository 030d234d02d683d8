#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/lower/model/memo.h"

namespace muster {

struct Model;

/// A pile is a count for each type of card, so it needs no shuffling.
struct Deck {
  const syntax::Declaration* declaration = nullptr;
  Type card;
  /// For cards that are numbers, the value of each type. Any other card's value is its place.
  std::vector<int32_t> values;
  /// Of each type, and if each side has a deck then of the first side's before the second's.
  std::vector<int32_t> counts;
  int32_t types = 0;
  int32_t cards = ir::kNoId;
  int32_t discards = ir::kNoId;

  int32_t value_at(int32_t place) const { return values.empty() ? place : values[place]; }
  const syntax::Deck& syntax() const { return *declaration->as<syntax::Deck>(); }
};

class Decks {
 public:
  explicit Decks(Model& model) : model_(model) {}

  int32_t id_of(const syntax::Declaration& declaration);
  const Deck& operator[](int32_t id) const { return decks_[id]; }
  size_t size() const { return decks_.size(); }

 private:
  Deck build(const syntax::Declaration& declaration);
  void count_entities(Deck& deck, int32_t copies_of_deck);
  void count_listed(Deck& deck, int32_t copies_of_deck);

  Model& model_;
  std::deque<Deck> decks_;
  Memo<int32_t> ids_;
};

}  // namespace muster
