#include "compiler/source/references.h"

namespace muster {

std::vector<Span> References::declarations_at(size_t offset) const {
  // One name can lie within another, as a cell's words do.
  const std::set<Span>* innermost = nullptr;
  uint32_t shortest = UINT32_MAX;
  for (const auto& [use, declarations] : found_) {
    if (offset < use.begin || offset > use.end || use.end - use.begin > shortest) continue;
    shortest = use.end - use.begin;
    innermost = &declarations;
  }
  return innermost == nullptr ? std::vector<Span>{}
                              : std::vector(innermost->begin(), innermost->end());
}

}  // namespace muster
