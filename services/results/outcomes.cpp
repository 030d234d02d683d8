#include "services/results/outcomes.h"

#include <algorithm>

namespace muster {

Outcomes::Outcomes(const Chances& chances) {
  std::vector<Outcome> listed;
  listed.reserve(chances.size());
  for (const auto& [value, chance] : chances) {
    listed.push_back({value, chance.value, 0, chance.fraction});
  }
  if (chances.contains(ir::kNone)) std::ranges::rotate(listed, listed.begin() + 1);
  listed_ = std::make_shared<const std::vector<Outcome>>(std::move(listed));
}

Outcome Outcomes::operator[](size_t at) const {
  if (listed_) return (*listed_)[at];
  if (counts_.begin()->first == ir::kNone) at = at + 1 == counts_.size() ? 0 : at + 1;
  const auto& [value, count] = counts_.begin()[static_cast<std::ptrdiff_t>(at)];
  return {value, static_cast<double>(count) / static_cast<double>(games_), count, {}};
}

Outcomes Outcomes::without_none() const {
  if (empty() || back().value != ir::kNone) return *this;
  const double share = 1 - back().probability;
  std::vector<Outcome> listed;
  for (Outcome outcome : *this) {
    outcome.probability /= share;
    if (outcome.value != ir::kNone) listed.push_back(std::move(outcome));
  }
  Outcomes rest;
  rest.listed_ = std::make_shared<const std::vector<Outcome>>(std::move(listed));
  return rest;
}

}  // namespace muster
