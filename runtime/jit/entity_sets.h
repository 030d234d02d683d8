#pragma once

#include "runtime/jit/numbers.h"
#include "runtime/planes/packing.h"

namespace muster::jit {

/// Sets of a kind's entities, one word at a time, with a word in each lane.
class EntitySets {
 public:
  using WordVisit = llvm::function_ref<void(llvm::Value* word)>;

  EntitySets(LaneBuilder& lanes, const planes::Words& words) : l_(lanes), words_(words) {}

  Lanes constant(int32_t bits);
  /// The word's entry in a table of sets.
  Lanes constant(const std::vector<int32_t>& table, llvm::Value* word);
  Lanes nobody() { return l_.spread(constant(0)); }
  Lanes everybody_where(const Lanes& mask);

  Lanes either(const Lanes& a, const Lanes& b) { return l_.binary(llvm::Instruction::Or, a, b); }
  Lanes toggled(const Lanes& a, const Lanes& b) { return l_.binary(llvm::Instruction::Xor, a, b); }
  Lanes without(const Lanes& a, const Lanes& b) { return l_.both(a, toggled(b, constant(-1))); }
  Lanes without_first(const Lanes& set);

  Number count(const Lanes& set);
  /// It is meaningless for a set that is empty.
  Number first(const Lanes& set, llvm::Value* word);

  void for_each_word(ir::Range entities, WordVisit visit);
  /// Visits the words that the entity can be in, each with the set that holds it if it is there.
  void locate(const Number& entity, llvm::function_ref<void(llvm::Value*, const Lanes&)> visit);
  /// The word's first entity, or with `later` the next word's.
  llvm::Value* start_of(llvm::Value* word, int32_t later = 0);

  /// The set of just the entity, or of nobody if it is in another word.
  Lanes only(const Number& entity, llvm::Value* word);

 private:
  LaneBuilder& l_;
  const planes::Words& words_;
};

}  // namespace muster::jit
