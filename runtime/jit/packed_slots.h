#pragma once

#include <vector>

#include "runtime/batch/frame.h"
#include "runtime/jit/chance.h"
#include "runtime/jit/entity_sets.h"

namespace muster::jit {

/// The rows in the frame of a variable that is kept as planes.
class PackedSlots {
 public:
  /// For each plane, the lanes in which one slot has its bit.
  using Bits = std::vector<Lanes>;

  PackedSlots(LaneBuilder& lanes, const Place& place);

  Lanes plane(llvm::Value* word, int32_t plane);
  void flip(llvm::Value* word, int32_t plane, const Lanes& entities);
  void fill(llvm::Value* word, const Lanes& entities, const Number& value);
  /// For slots that are none, and a value that is not.
  void fill_blank(llvm::Value* word, const Lanes& entities, const Number& value);

  Bits load(const Number& entity);
  Number value_of(const Bits& bits);
  /// Quicker than comparing the value.
  Lanes equals(const Bits& bits, int32_t value);
  void store(const Number& entity, const Number& value, const Lanes& mask);

  /// One of the entities whose slots are 1, as `Draw` would pick it. All are within `reach`.
  Number pick(ir::Range reach, Chance& chance, ir::Stream stream, const Lanes& mask);

  /// Writes each slot out as a row of its own.
  void unpack(const Place& rows);

 private:
  Lanes row(llvm::Value* word, int32_t plane);
  Bits bits_of(const Number& value);
  Number decode(const Bits& bits, Form form);

  LaneBuilder& l_;
  Numbers n_;
  const planes::Words& words_;
  planes::Coding coding_;
  EntitySets sets_;
  int32_t first_row_;
};

}  // namespace muster::jit
