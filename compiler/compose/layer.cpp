#include "compiler/compose/layer.h"

#include <algorithm>

#include "compiler/source/limits.h"

namespace muster {

void Claims::claim(const Layer& layer, Span span, const std::string& thing,
                   const std::vector<std::string>& path) {
  std::vector<Claim>& earlier = claims_[thing];
  note_search(earlier.size(), span);
  for (const Claim& other : earlier) {
    const auto [mine, theirs] = std::ranges::mismatch(path, other.path);
    const bool overlaps = mine == path.end() || theirs == other.path.end();
    if (overlaps && !layer.may_override(other.layer)) {
      throw Mistake(Code::Conflict, span,
                    "\"{}\" and \"{}\" both change {}. For this one to win, add 'after' and the "
                    "other's file to its heading.",
                    layer.title, other.layer->title, thing)
          .with_note(other.span, "The other change is here.");
    }
  }
  earlier.push_back({&layer, span, path});
}

void Claims::note_search(size_t steps, Span span) {
  steps_ += steps;
  if (steps_ > limits::kEditingSteps) {
    throw Abandoned(
        {Code::Limit, span,
         "These are too many changes for so long a roster or table. Replace it as a whole."});
  }
}

}  // namespace muster
