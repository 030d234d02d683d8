#include "runtime/jit/faces.h"

#include <bit>

namespace muster::jit {
namespace {

/// Each die has enough bits for its face less its lowest.
int32_t bits_before(const ir::Dice& dice, int32_t die) {
  int32_t bits = 0;
  for (int32_t earlier = 0; earlier < die; ++earlier) {
    bits += static_cast<int32_t>(
        std::bit_width(static_cast<uint64_t>(dice.face_range(earlier).width() - 1)));
  }
  return bits;
}

}  // namespace

bool is_worth_packing(const ir::Dice& dice, const Target& target) {
  return dice.count() > 1 && dice.throws() > target.longest_permuted_table() &&
         bits_before(dice, dice.count()) < 31;
}

std::vector<int32_t> pack_faces(const ir::Dice& dice) {
  std::vector<int32_t> words(dice.throws());
  for (int32_t die = 0; die < dice.count(); ++die) {
    const int32_t lowest = dice.face_range(die).low;
    const int32_t shift = bits_before(dice, die);
    for (int32_t at = 0; at < dice.throws(); ++at)
      words[at] |= (dice.face(at, die) - lowest) << shift;
  }
  return words;
}

Lanes face_in(LaneBuilder& lanes, const ir::Dice& dice, const Lanes& packed, int32_t die) {
  const int32_t shift = bits_before(dice, die);
  const Lanes bits =
      lanes.both(lanes.binary(llvm::Instruction::LShr, packed, lanes.constant(shift)),
                 lanes.constant((1 << (bits_before(dice, die + 1) - shift)) - 1));
  return lanes.binary(llvm::Instruction::Add, bits, lanes.constant(dice.face_range(die).low));
}

}  // namespace muster::jit
