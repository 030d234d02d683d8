#include "runtime/ir/dice.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace muster::ir {

Dice::Dice(std::string name, std::vector<std::vector<int32_t>> dice, std::vector<std::string> words)
    : name_(std::move(name)), words_(std::move(words)), dice_(std::move(dice)) {
  std::vector<int32_t> sums{0};
  for (auto& faces : dice_) {
    std::ranges::sort(faces);
    std::vector<int32_t> longer;
    longer.reserve(sums.size() * faces.size());
    for (const int32_t sum : sums) {
      for (const int32_t face : faces) longer.push_back(sum + face);
    }
    sums = std::move(longer);
  }
  combinations_.resize(sums.size());
  std::iota(combinations_.begin(), combinations_.end(), 0);
  std::ranges::sort(combinations_, {}, [&](int32_t at) { return std::pair(sums[at], at); });
  for (const int32_t combination : combinations_) totals_.push_back(sums[combination]);
  words_per_throw_ = (uint64_t{1} << 32U) / totals_.size();
}

int32_t Dice::face(int32_t throw_number, int32_t die) const {
  return face_in(combinations_[throw_number], die);
}

Range Dice::face_range(int32_t die) const { return {dice_[die].front(), dice_[die].back()}; }

int32_t Dice::throws_below(int64_t total) const {
  return static_cast<int32_t>(std::ranges::lower_bound(totals_, total) - totals_.begin());
}

int32_t Dice::face_in(int32_t combination, int32_t die) const {
  size_t rest = combination;
  for (int32_t later = count() - 1; later > die; --later) rest /= dice_[later].size();
  return dice_[die][rest % dice_[die].size()];
}

}  // namespace muster::ir
