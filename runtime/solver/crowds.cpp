#include "runtime/solver/crowds.h"

#include <algorithm>
#include <utility>

namespace muster::solver {
namespace {

constexpr uint64_t kMostOutcomesOfCrowd = 64;

}  // namespace

template <class Number>
bool Crowd<Number>::add(const Outcomes<Number>& throws, bool is_like_the_last) {
  const uint64_t in_run = is_like_the_last ? runs_.back().second + 1 : 1;
  const uint64_t more = outcomes_ * (in_run + throws.size() - 1) / in_run;
  if (more > kMostOutcomesOfCrowd) return false;
  outcomes_ = more;
  if (!is_like_the_last) runs_.emplace_back(&throws, 0);
  ++runs_.back().second;
  return true;
}

template <class Number>
Outcomes<Number> Crowd<Number>::outcomes(int32_t size, int32_t throws_of_one) const {
  using Ways = Outcomes<Number>::Ways;
  // A double would overflow, and needs no common total.
  const int32_t scale = std::is_same_v<Number, double> ? throws_of_one : 1;
  Outcomes<Number> all{.width = 0, .ways = {1}};
  for (const auto& [throws, length] : runs_) {
    for (int32_t place = 0; place < length; ++place) {
      Outcomes<Number> longer{.width = all.width + 1};
      for (size_t old = 0; old < all.size(); ++old) {
        const auto run = all.row(old).last(place);
        for (size_t next = 0; next < throws->size(); ++next) {
          const int32_t thrown = throws->values[next];
          if (!run.empty() && thrown < run.back()) continue;
          std::ranges::copy(all.row(old), std::back_inserter(longer.values));
          longer.values.push_back(thrown);
          const auto repeats = static_cast<int32_t>(std::ranges::count(run, thrown)) + 1;
          longer.ways.push_back(
              Ways(all.ways[old] * throws->ways[next] * (place + 1) / (repeats * scale)));
        }
      }
      all = std::move(longer);
    }
  }
  for (int32_t entity = 0; entity < size && scale == 1; ++entity) {
    all.total *= throws_of_one;
    if (std::cmp_less(entity, all.width)) continue;
    for (Ways& ways : all.ways) ways *= throws_of_one;
  }
  return all;
}

template class Crowd<double>;
template class Crowd<mpq_class>;

}  // namespace muster::solver
