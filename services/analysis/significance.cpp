#include "services/analysis/significance.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

namespace muster {
namespace {

/// The logarithm of how much likelier the count is under its own share than under the chance.
double evidence_against(double chance, double count, double games) {
  const auto term = [](double seen, double expected) {
    return seen == 0 ? 0 : seen * std::log(seen / expected);
  };
  return term(count, chance * games) + term(games - count, (1 - chance) * games);
}

/// Where a value stands among those of both sides.
double rank_of(const Results& results, const Distribution& distribution, int32_t value,
               bool by_clock) {
  const ir::Format& format = results.format_of(distribution);
  if (value == ir::kNone) return HUGE_VAL;
  if (by_clock && format.style == ir::Format::Style::Turn)
    return results.program->calendar.turn_starts[value - 1];
  return static_cast<double>(value) / format.scale;
}

}  // namespace

Contrast::Contrast(const Results& before, const Results& after, const Difference& difference,
                   size_t results_compared)
    : games_before_(static_cast<double>(before.counted)),
      games_after_(static_cast<double>(after.counted)) {
  const bool by_clock = has_clock(before) && has_clock(after);
  std::map<std::string, double> ranks;
  for (const auto& [results, side] :
       {std::pair(&before, difference.before), {&after, difference.after}}) {
    for (const Outcome& outcome : side->outcomes) {
      ranks.try_emplace(label_of(*results, *side, outcome.value, by_clock),
                        rank_of(*results, *side, outcome.value, by_clock));
    }
  }
  std::set<std::pair<double, std::string>> in_order;
  for (const auto& [label, rank] : ranks) in_order.emplace(rank, label);
  std::map<std::string, size_t> places;
  for (const auto& [rank, label] : in_order) places.emplace(label, places.size());

  cells_.resize(places.size());
  for (const Outcome& outcome : difference.before->outcomes) {
    const size_t place = places.at(label_of(before, *difference.before, outcome.value, by_clock));
    cells_[before_cells_[outcome.value] = place].before += static_cast<double>(outcome.count);
  }
  for (const Outcome& outcome : difference.after->outcomes) {
    const size_t place = places.at(label_of(after, *difference.after, outcome.value, by_clock));
    cells_[after_cells_[outcome.value] = place].after += static_cast<double>(outcome.count);
    const auto twin = before_cells_.find(outcome.value);
    is_coded_alike_ &= twin == before_cells_.end() || twin->second == place;
  }
  // Each tally has six tails: two for each sample, and two for the pairs.
  const auto tails = static_cast<double>(6 * (2 * cells_.size()) * results_compared);
  surprise_ = std::log(tails / kFalseAlarms);
}

std::vector<Contrast::Tally> Contrast::tallies() const {
  std::vector<Tally> all;
  all.reserve(2 * cells_.size());
  Tally so_far;
  for (const Cell& cell : cells_) {
    all.push_back({cell.before, cell.after, cell.as_lower + cell.as_higher});
    so_far = {so_far.before + cell.before, so_far.after + cell.after,
              so_far.disputed + cell.as_lower - cell.as_higher};
    all.push_back(so_far);
  }
  return all;
}

/// By Chernoff's bound, neither sample has that much evidence against the true chance. No chance
/// has less against it in all than the pooled one.
bool Contrast::differs_in_all() const {
  return std::ranges::any_of(tallies(), [&](const Tally& tally) {
    const double pooled = (tally.before + tally.after) / (games_before_ + games_after_);
    return evidence_against(pooled, tally.before, games_before_) +
               evidence_against(pooled, tally.after, games_after_) >
           2 * surprise_;
  });
}

void Contrast::add_pair(int32_t before, int32_t after) {
  if (before == after && is_coded_alike_) return;
  const size_t first = before_cells_.at(before);
  const size_t second = after_cells_.at(after);
  if (first == second) return;
  ++cells_[std::min(first, second)].as_lower;
  ++cells_[std::max(first, second)].as_higher;
}

/// McNemar's test: if nothing has changed, a disputed game goes either way like the toss of a coin.
bool Contrast::differs_in_pairs() const {
  return std::ranges::any_of(tallies(), [&](const Tally& tally) {
    const double gained = (tally.disputed + tally.after - tally.before) / 2;
    return evidence_against(0.5, gained, tally.disputed) > surprise_;
  });
}

}  // namespace muster
