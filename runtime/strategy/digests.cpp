#include "runtime/strategy/digests.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace muster::strategy {

int32_t Digest::of(std::vector<int32_t> faces) const {
  const auto count = [&](int32_t face) {
    return static_cast<int32_t>(std::ranges::count(faces, face));
  };
  if (sort == Sort::Face) return faces[number - 1];
  if (sort == Sort::Count) return count(number);
  if (sort == Sort::Alike) return faces.empty() ? 0 : count(std::ranges::max(faces, {}, count));
  std::ranges::sort(faces);
  if (sort == Sort::Highest) std::ranges::reverse(faces);
  if (sort != Sort::Total && number < std::ssize(faces)) faces.resize(number);
  return std::reduce(faces.begin(), faces.end());
}

std::string Digest::name_for(const std::string& dice) const {
  if (sort == Sort::Face) return fmt::format("die {} of {}", number, dice);
  if (sort == Sort::Count) return fmt::format("the number of {}s in {}", number, dice);
  if (sort == Sort::Alike) return "the most of a kind in " + dice;
  if (sort == Sort::Total) return "the total of " + dice;
  return fmt::format("{}{} of {}", sort == Sort::Highest ? "highest" : "lowest",
                     number == 1 ? "" : fmt::format(" {}", number), dice);
}

std::vector<Digest> digests_for(int32_t dice, int32_t low, int32_t high) {
  constexpr int64_t kMostCountedFaces = 12;
  constexpr int32_t kLargestFace = 1'000'000;
  std::vector<Digest> digests;
  if (dice < 2 || low < -kLargestFace || high > kLargestFace) return digests;
  for (int32_t face = low; face <= high && high - low < kMostCountedFaces; ++face)
    digests.push_back({Digest::Sort::Count, face});
  for (const Digest::Sort end : {Digest::Sort::Lowest, Digest::Sort::Highest}) {
    for (int32_t kept = dice - 1; kept >= 1; --kept) digests.push_back({end, kept});
  }
  digests.insert(digests.end(), {{Digest::Sort::Alike}, {Digest::Sort::Total}});
  return digests;
}

}  // namespace muster::strategy
