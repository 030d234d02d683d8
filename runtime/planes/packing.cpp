#include "runtime/planes/packing.h"

#include <algorithm>

namespace muster::planes {
namespace {

/// Enough for the number of a turn.
constexpr int32_t kMostValuePlanes = 12;

}  // namespace

bool can_pack(const ir::Variable& variable, const ir::Kind& kind) {
  return variable.size() == kind.size() && !variable.range.is_single() &&
         Coding{variable.range}.value_planes() <= kMostValuePlanes;
}

Words::Words(const ir::Kind& kind, int32_t bits_in_each) : bits(bits_in_each), starts{0} {
  const auto words_for = [&](int32_t entities) { return (entities + bits - 1) / bits; };
  for (int32_t first = 0, end = 0; first < kind.size(); first = end) {
    while (end < kind.size() && kind.sides[end] == kind.sides[first]) ++end;
    const int32_t taken = first - starts.back();
    // Sides that take turns down the roster would otherwise leave gaps for nothing.
    const bool is_long = end - first > bits / 4;
    if (is_long && words_for(end - first) < words_for(taken + end - first)) starts.push_back(first);
    while (end - starts.back() > bits) starts.push_back(starts.back() + bits);
  }
  starts.push_back(kind.size());
}

int32_t Words::word_of(int32_t entity) const {
  return static_cast<int32_t>(std::ranges::upper_bound(starts, entity) - starts.begin()) - 1;
}

std::vector<int32_t> Words::bits_of(std::span<const int32_t> entities) const {
  std::vector<uint32_t> sets(count());
  for (const int32_t entity : entities) {
    const int32_t word = word_of(entity);
    sets[word] |= 1U << static_cast<uint32_t>(entity - starts[word]);
  }
  return {sets.begin(), sets.end()};
}

std::vector<int32_t> Packing::pack(std::span<const int32_t> slots) const {
  std::vector<int32_t> packed(rows());
  std::vector<int32_t> entities;
  for (int32_t plane = 0; plane < coding.planes(); ++plane) {
    entities.clear();
    for (int32_t entity = 0; entity < words.starts.back(); ++entity) {
      if (coding.has_bit(slots[entity], plane)) entities.push_back(entity);
    }
    const std::vector<int32_t> sets = words.bits_of(entities);
    for (int32_t word = 0; word < words.count(); ++word)
      packed[(word * coding.planes()) + plane] = sets[word];
  }
  return packed;
}

}  // namespace muster::planes
