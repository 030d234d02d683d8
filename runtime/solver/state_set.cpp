// A packed row has a byte for each cell, which says how it differs from that of the first row.
// After those come the whole values of the cells that differ by too much.
#include "runtime/solver/state_set.h"

#include <cstring>
#include <functional>

#include "runtime/ir/range.h"

namespace muster::solver {
namespace {

constexpr uint32_t kPackedNone = 254;
constexpr uint32_t kPackedApart = 255;

}  // namespace

void StateSet::grow() {
  const std::vector<Place> old =
      std::exchange(places_, std::vector<Place>(std::max<size_t>(places_.size() * 4, 16)));
  for (const Place& place : old) {
    if (place.number != 0) find(place.hash, [](const Place&) { return false; }) = place;
  }
}

size_t StateSet::insert_packed(std::span<const int32_t> row) {
  if (size_ == 0) {
    for (const int32_t cell : row) {
      origins_.push_back(static_cast<uint32_t>(cell == ir::kNone ? 0 : cell) - (kPackedNone / 2));
    }
    packing_.resize(width_ + row.size_bytes());
  }
  const std::string_view packed = pack(row);
  const auto hash = static_cast<uint32_t>(std::hash<std::string_view>{}(packed));
  Place& place = find(hash, [&](const Place& taken) {
    return taken.hash == hash && packed_[taken.number - 1] == packed;
  });
  if (place.number == 0) {
    place = {hash, ++size_};
    packed_.emplace_back(packed);
    bytes_ += packed.size();
  }
  return place.number - 1;
}

std::string_view StateSet::pack(std::span<const int32_t> row) {
  char* const bytes = packing_.data();
  const uint32_t* const origins = origins_.data();
  size_t length = row.size();
  for (size_t at = 0; at < row.size(); ++at) {
    uint32_t byte = static_cast<uint32_t>(row[at]) - origins[at];
    if (byte >= kPackedNone) [[unlikely]] {
      byte = row[at] == ir::kNone ? kPackedNone : kPackedApart;
      std::memcpy(bytes + length, &row[at], sizeof(int32_t));
      length += byte == kPackedApart ? sizeof(int32_t) : 0;
    }
    bytes[at] = static_cast<char>(byte);
  }
  return {bytes, length};
}

std::span<const int32_t> StateSet::unpack(std::string_view packed) {
  rows_.resize(width_);
  size_t next_apart = width_;
  for (size_t at = 0; at < width_; ++at) {
    const uint32_t byte = static_cast<unsigned char>(packed[at]);
    rows_[at] = byte == kPackedNone ? ir::kNone : static_cast<int32_t>(origins_[at] + byte);
    if (byte != kPackedApart) continue;
    std::memcpy(&rows_[at], &packed[next_apart], sizeof(int32_t));
    next_apart += sizeof(int32_t);
  }
  return rows_;
}

}  // namespace muster::solver
