#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/planes/sliced_loop.h"

namespace muster::planes {

/// Adds the gates for conditions to a loop, and never the same gate twice.
class GateMaker {
 public:
  using ByCondition = std::map<Diagrams::Id, std::vector<int32_t>>;

  GateMaker(const Diagrams& diagrams, SlicedLoop& loop);

  /// The entities that meet their condition. Each is listed under one.
  Gate::Id meeting(const ByCondition& conditions);
  /// Those of a set that do. It can hold `most` entities, and no others are listed.
  Gate::Id meeting(const ByCondition& conditions, Gate::Id among, size_t most);

 private:
  Gate::Id add(const Gate& gate);
  Gate::Id choice(Gate::Id condition, Gate::Id yes, Gate::Id no);
  Gate::Id gate_for(Diagrams::Id id);
  Gate::Id by_comparing(Diagrams::Id id);
  /// For the field's values from `first` on that differ only in so many of the lowest planes.
  Gate::Id by_planes(Diagrams::Id id, int64_t first, int32_t planes);

  const Diagrams* diagrams_;
  SlicedLoop* loop_;
  std::map<std::array<int32_t, 8>, Gate::Id> ids_;
  std::map<Diagrams::Id, Gate::Id> made_{{Diagrams::kNo, Gate::kNobody},
                                         {Diagrams::kYes, Gate::kEverybody}};
};

}  // namespace muster::planes
