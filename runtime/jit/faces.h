// All of a throw's faces in one word, so that a handful of dice takes one look-up.
#pragma once

#include <vector>

#include "runtime/ir/dice.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// It is not if the faces need more than a word, or if a look-up is only an instruction.
bool is_worth_packing(const ir::Dice& dice, const Target& target);

/// A word for each throw.
std::vector<int32_t> pack_faces(const ir::Dice& dice);

Lanes face_in(LaneBuilder& lanes, const ir::Dice& dice, const Lanes& packed, int32_t die);

}  // namespace muster::jit
