// A small field as bit planes: for each bit of its value, a word with a bit for each entity.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::planes {

/// Games are the same whichever it is.
enum class Use : uint8_t { WhereQuicker, Always, Never };

/// Plane p has bit p of the value less the lowest. The last plane, if the value is optional, is set
/// for none, and the others are then clear.
struct Coding {
  ir::Range range;

  int32_t value_planes() const { return std::bit_width(static_cast<uint64_t>(range.width() - 1)); }
  int32_t planes() const { return value_planes() + (range.optional ? 1 : 0); }
  bool has_bit(int32_t value, int32_t plane) const {
    if (plane == value_planes()) return value == ir::kNone;
    return value != ir::kNone && ((static_cast<uint32_t>(value - range.low) >> plane) & 1U) != 0;
  }
};

/// Whether the variable has one slot for each entity of the kind, and few enough values.
bool can_pack(const ir::Variable& variable, const ir::Kind& kind);

/// A kind's entities, in order, shared out among words.
struct Words {
  /// A side starts a new word if it then takes fewer, since most loops are over one side.
  Words(const ir::Kind& kind, int32_t bits_in_each);

  int32_t count() const { return static_cast<int32_t>(starts.size()) - 1; }
  int32_t word_of(int32_t entity) const;
  ir::Range words_of(ir::Range entities) const {
    return {word_of(entities.low), word_of(entities.high)};
  }
  /// Each word, with the bits of these entities set.
  std::vector<int32_t> bits_of(std::span<const int32_t> entities) const;

  /// 8 or 32.
  int32_t bits;
  /// The first entity of each word, and then how many there are.
  std::vector<int32_t> starts;
};

struct Packing {
  int32_t rows() const { return words.count() * coding.planes(); }
  /// The planes of the first word, then those of the next.
  std::vector<int32_t> pack(std::span<const int32_t> slots) const;

  int32_t kind;
  Words words;
  Coding coding;
};

}  // namespace muster::planes
