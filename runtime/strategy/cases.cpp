#include "runtime/strategy/cases.h"

#include <algorithm>
#include <functional>

#include "runtime/solver/state_set.h"

namespace muster::strategy {
namespace {

/// The cases by a hash of some of their columns. Two that shared a hash by accident would only be
/// asked to share an answer too, which is never wrong.
class Likeness {
 public:
  explicit Likeness(const Cases& cases) : cases_(&cases), hashes_(cases.size) {}

  /// Adds the column, or takes it out again.
  void toggle(size_t column) {
    const std::vector<int32_t>& values = cases_->columns[column].values;
    for (size_t at = 0; at < values.size(); ++at) {
      uint64_t mixed = (uint64_t{column + 1} << 32U) | static_cast<uint32_t>(values[at]);
      mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
      mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
      hashes_[at] ^= mixed ^ (mixed >> 31U);
    }
  }

  std::vector<std::vector<uint32_t>> clashes(size_t most, Pace& pace) const {
    pace.tick(hashes_.size() * kStepsToSortCase);
    std::vector<std::pair<uint64_t, uint32_t>> sorted;
    sorted.reserve(hashes_.size());
    for (const uint64_t hash : hashes_) sorted.emplace_back(hash, sorted.size());
    std::ranges::sort(sorted);
    std::vector<std::vector<uint32_t>> found;
    std::vector<uint32_t> group;
    for (size_t at = 0; at < sorted.size() && found.size() < most;) {
      group.clear();
      for (const uint64_t hash = sorted[at].first; at < sorted.size() && sorted[at].first == hash;)
        group.push_back(sorted[at++].second);
      settle(group);
      if (!group.empty()) found.push_back(group);
    }
    return found;
  }

 private:
  static constexpr uint64_t kStepsToSortCase = 20;

  /// Removes the cases that have an answer which is wrong in none of those that are left.
  void settle(std::vector<uint32_t>& group) const {
    std::vector<uint64_t> wrong(cases_->wrong.words());
    for (size_t settled = 1; settled > 0 && !group.empty();) {
      std::ranges::fill(wrong, 0);
      for (const uint32_t each : group)
        std::ranges::transform(wrong, cases_->wrong.of(each), wrong.begin(), std::bit_or{});
      settled = std::erase_if(group, [&](uint32_t each) {
        return !std::ranges::equal(cases_->open.of(each), wrong,
                                   [](uint64_t open, uint64_t bad) { return (open & ~bad) == 0; });
      });
    }
  }

  const Cases* cases_;
  std::vector<uint64_t> hashes_;
};

}  // namespace

std::vector<std::vector<uint32_t>> find_clashes(const Cases& cases, Pace& pace) {
  Likeness likeness(cases);
  for (size_t column = 0; column < cases.columns.size(); ++column) likeness.toggle(column);
  return likeness.clashes(SIZE_MAX, pace);
}

bool are_enough(const Cases& cases, const std::vector<size_t>& columns, Pace& pace) {
  Likeness likeness(cases);
  for (const size_t column : columns) likeness.toggle(column);
  return likeness.clashes(1, pace).empty();
}

std::vector<size_t> needed_columns(const Cases& cases, const std::vector<size_t>& order,
                                   Pace& pace) {
  Likeness likeness(cases);
  for (const size_t column : order) likeness.toggle(column);
  std::vector<size_t> needed;
  for (const size_t column : order) {
    likeness.toggle(column);
    if (likeness.clashes(1, pace).empty()) continue;
    likeness.toggle(column);
    needed.push_back(column);
  }
  return needed;
}

Cases projected(const Cases& cases, const std::vector<size_t>& columns, Pace& pace) {
  Cases fewer{.answers = cases.answers,
              .open = AnswerSets(cases.answers),
              .wrong = AnswerSets(cases.answers)};
  for (const size_t column : columns) {
    const Cases::Column& whole = cases.columns[column];
    fewer.columns.push_back(
        {whole.reading, whole.sort, whole.is_ordered, whole.is_of_site, whole.unit, {}});
  }
  solver::StateSet looks(columns.size() + (2 * cases.open.words()));
  std::vector<int32_t> look;
  for (size_t at = 0; at < cases.size; ++at) {
    look.clear();
    for (const size_t column : columns) look.push_back(cases.columns[column].values[at]);
    for (const uint64_t word : cases.open.of(at))
      look.insert(look.end(), {static_cast<int32_t>(word), static_cast<int32_t>(word >> 32U)});
    pace.tick(look.size());
    const size_t number = looks.insert(look);
    if (number == fewer.size) {
      ++fewer.size;
      for (size_t column = 0; column < columns.size(); ++column)
        fewer.columns[column].values.push_back(look[column]);
      fewer.open.add_empty();
      fewer.wrong.add_empty();
      std::ranges::copy(cases.open.of(at), fewer.open.of(number).begin());
    }
    const std::span<uint64_t> wrong = fewer.wrong.of(number);
    std::ranges::transform(wrong, cases.wrong.of(at), wrong.begin(), std::bit_or{});
  }
  return fewer;
}

}  // namespace muster::strategy
