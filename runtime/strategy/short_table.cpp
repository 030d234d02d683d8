// A table is built greedily. Each line grows from one case, for as long as it takes in none for
// which its answer is wrong. Several ways of going about that are tried, and the shortest is kept.
#include "runtime/strategy/short_table.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace muster::strategy {
namespace {

using Numbers = std::vector<uint32_t>;

constexpr size_t kMostLines = 2000;
/// A few seconds for a first table, and much less for bettering one.
constexpr uint64_t kStepsForTable = 1'500'000'000;
constexpr uint64_t kStepsForBetterTable = 300'000'000;
constexpr uint64_t kStepsForFewerColumns = 50'000'000;
/// A sum is harder to read than a plain name.
constexpr size_t kLinesThatAJoinSaves = 2;
constexpr size_t kMostLastAnswers = 6;
constexpr size_t kMostAnswersOfSeed = 5;
constexpr size_t kMostSeeds = 32;
/// With more cases there are fewer seeds for each line.
constexpr size_t kCasesTimesSeeds = 20'000;

/// A column's values, numbered in ascending order. Those that were not kept have the last number.
struct Scale {
  explicit Scale(const Cases::Column& column)
      : values(column.values), is_ordered(column.is_ordered) {
    std::erase(values, kNotKept);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    marks.reserve(column.values.size());
    for (const int32_t value : column.values) {
      marks.push_back(value == kNotKept ? values.size()
                                        : std::ranges::lower_bound(values, value) - values.begin());
    }
  }

  bool is_in_order(size_t mark) const {
    return is_ordered && mark < values.size() && is_quantity(values[mark]);
  }

  std::vector<int32_t> values;
  bool is_ordered;
  /// For each case.
  Numbers marks;
};

/// For each column, 1 for each mark that is let in. It is empty if the column is not looked at.
using Box = std::vector<std::vector<uint8_t>>;

class LineMaker {
 public:
  LineMaker(const Cases& cases, size_t plain_answers, Pace& pace)
      : cases_(&cases), plain_answers_(plain_answers), pace_(&pace) {
    for (const Cases::Column& column : cases.columns) scales_.emplace_back(column);
  }

  /// Lines that leave only cases for which `last` is right. It gives up past either limit.
  std::optional<std::vector<Line>> make(size_t last, size_t most_lines, uint64_t last_step) {
    left_.resize(cases_->size);
    std::iota(left_.begin(), left_.end(), 0);
    std::vector<Line> lines;
    while (!left_.empty()) {
      if (lines.size() == most_lines || pace_->steps() > last_step) return std::nullopt;
      Numbers needy = left_;
      std::erase_if(needy, [&](uint32_t each) { return cases_->is_right(each, last); });
      Candidate best{Box(scales_.size()), last};
      if (!needy.empty()) {
        best = best_from(sample_of(needy), needy);
        // Some cases have to be cleared away first, so that an answer stops being wrong.
        for (size_t at = 0; best.gain == 0 && at < left_.size() && pace_->steps() <= last_step;
             ++at)
          best = best_from({left_[at]}, left_);
        if (best.gain == 0) return std::nullopt;
      }
      lines.push_back(take(best));
    }
    return lines;
  }

 private:
  struct Candidate {
    Box box;
    size_t answer = 0;
    size_t gain = 0;
    size_t conditions = 0;
  };

  Numbers sample_of(const Numbers& cases) const {
    const size_t count =
        std::min(cases.size(), std::clamp<size_t>(kCasesTimesSeeds / left_.size(), 2, kMostSeeds));
    Numbers seeds(count);
    for (size_t at = 0; at < count; ++at) seeds[at] = cases[at * cases.size() / count];
    return seeds;
  }

  bool is_shut_out(const Box& box, size_t column, uint32_t each) const {
    const uint32_t mark = scales_[column].marks[each];
    return mark < box[column].size() && box[column][mark] == 0;
  }

  /// With `surely`, a case is left out if it lacks a value that is looked at.
  bool is_inside(const Box& box, uint32_t each, bool surely) const {
    for (size_t column = 0; column < box.size(); ++column) {
      if (box[column].empty()) continue;
      const uint32_t mark = scales_[column].marks[each];
      if (mark < box[column].size() ? box[column][mark] == 0 : surely) return false;
    }
    return true;
  }

  Candidate best_from(const Numbers& seeds, const Numbers& wanted) {
    Candidate best;
    for (const uint32_t seed : seeds) {
      size_t tried = 0;
      for (size_t answer = 0; answer < cases_->answers && tried < kMostAnswersOfSeed; ++answer) {
        if (!cases_->is_right(seed, answer)) continue;
        // Plain answers that are all right here do not crowd out those that go by a field.
        if (answer < plain_answers_ && tried + 2 >= kMostAnswersOfSeed) continue;
        ++tried;
        consider(best, seed, answer, false, wanted);
        if (scales_.size() > 1) consider(best, seed, answer, true, wanted);
      }
    }
    return best;
  }

  void consider(Candidate& best, uint32_t seed, size_t answer, bool backwards,
                const Numbers& wanted) {
    pace_->tick(uint64_t{left_.size()} * (1 + (2 * scales_.size())));
    std::optional<Box> box = grown(seed, answer, backwards);
    if (!box) return;
    const size_t gain = std::ranges::count_if(wanted, [&](uint32_t each) {
      return cases_->open.has(each, answer) && is_inside(*box, each, true);
    });
    const size_t conditions =
        std::ranges::count_if(*box, [](auto& marks) { return !marks.empty(); });
    if (gain > best.gain || (gain == best.gain && conditions < best.conditions))
      best = {std::move(*box), answer, gain, conditions};
  }

  std::optional<Box> grown(uint32_t seed, size_t answer, bool backwards) const {
    Box box(scales_.size());
    for (size_t column = 0; column < box.size(); ++column) {
      const Scale& scale = scales_[column];
      if (scale.marks[seed] == scale.values.size()) continue;
      box[column].resize(scale.values.size());
      box[column][scale.marks[seed]] = 1;
    }
    // Each case that has to stay out, with the number of columns that keep it out.
    std::vector<std::pair<uint32_t, size_t>> enemies;
    for (const uint32_t each : left_) {
      if (!cases_->wrong.has(each, answer)) continue;
      size_t bars = 0;
      for (size_t column = 0; column < box.size(); ++column)
        bars += is_shut_out(box, column, each) ? 1 : 0;
      if (bars == 0) return std::nullopt;
      enemies.emplace_back(each, bars);
    }
    for (const bool only_drops : {true, false}) {
      for (size_t at = 0; at < box.size(); ++at)
        widen(box, backwards ? box.size() - 1 - at : at, seed, enemies, only_drops);
    }
    return box;
  }

  void widen(Box& box, size_t column, uint32_t seed,
             std::vector<std::pair<uint32_t, size_t>>& enemies, bool only_drops) const {
    if (box[column].empty()) return;
    const Scale& scale = scales_[column];
    std::vector<uint8_t> wider(scale.values.size(), 1);
    bool is_needed = false;
    for (const auto& [each, bars] : enemies) {
      if (bars != 1 || !is_shut_out(box, column, each)) continue;
      if (only_drops) return;
      wider[scale.marks[each]] = 0;
      is_needed = true;
    }
    keep_one_run(wider, scale, scale.marks[seed]);
    if (!is_needed) wider.clear();
    for (auto& [each, bars] : enemies) {
      if (is_shut_out(box, column, each) && (wider.empty() || wider[scale.marks[each]] == 1))
        --bars;
    }
    box[column] = std::move(wider);
  }

  /// Of the numbers, only those that join up with the seed's stay.
  static void keep_one_run(std::vector<uint8_t>& marks, const Scale& scale, size_t seed) {
    size_t from = seed;
    size_t to = seed;
    if (scale.is_in_order(seed)) {
      while (from > 0 && marks[from - 1] == 1) --from;
      while (to + 1 < marks.size() && marks[to + 1] == 1) ++to;
    }
    const bool has_every_number = std::ranges::all_of(
        std::views::iota(size_t{0}, marks.size()),
        [&](size_t mark) { return marks[mark] == 1 || !scale.is_in_order(mark); });
    for (size_t mark = 0; mark < marks.size() && !has_every_number; ++mark) {
      if (scale.is_in_order(mark) && (mark < from || mark > to)) marks[mark] = 0;
    }
  }

  /// Every plain answer that is as good goes into the line, which then clears its cases away.
  Line take(const Candidate& chosen) {
    Line line{.answers = {chosen.answer}};
    Numbers inside = left_;
    std::erase_if(inside, [&](uint32_t each) { return !is_inside(chosen.box, each, false); });
    const bool can_share = chosen.answer > 0 && chosen.answer < plain_answers_;
    for (size_t other = 1; can_share && other < plain_answers_; ++other) {
      const auto is_in = [&](const AnswerSets& sets) {
        return std::ranges::any_of(inside, [&](uint32_t each) { return sets.has(each, other); });
      };
      if (other != chosen.answer && !is_in(cases_->wrong) && is_in(cases_->open))
        line.answers.push_back(other);
    }
    Numbers cleared;
    std::erase_if(left_, [&](uint32_t each) {
      const bool is_cleared =
          is_inside(chosen.box, each, true) && std::ranges::any_of(line.answers, [&](size_t one) {
            return cases_->open.has(each, one);
          });
      if (is_cleared) cleared.push_back(each);
      return is_cleared;
    });
    std::multimap<Sign::Sort, size_t, std::greater<>> columns;
    for (size_t column = 0; column < chosen.box.size(); ++column) {
      if (!chosen.box[column].empty()) columns.emplace(cases_->columns[column].sort, column);
    }
    line.conditions.reserve(columns.size());
    for (const auto& [sort, column] : columns)
      line.conditions.push_back(condition_for(column, chosen.box[column], cleared));
    return line;
  }

  /// It names only values that the line is really for, unless leaving an end open says less.
  Condition condition_for(size_t column, const std::vector<uint8_t>& let_in,
                          const Numbers& cleared) const {
    const Scale& scale = scales_[column];
    std::set<uint32_t> used;
    for (const uint32_t each : cleared) used.insert(scale.marks[each]);
    Condition condition{.reading = cases_->columns[column].reading};
    std::vector<int32_t> numbers;
    for (const uint32_t mark : used)
      (scale.is_in_order(mark) ? numbers : condition.values).push_back(scale.values[mark]);
    std::vector<int32_t> barred;
    Condition::Run run;
    for (size_t mark = 0; mark < let_in.size(); ++mark) {
      if (let_in[mark] == 1) continue;
      barred.push_back(scale.values[mark]);
      if (numbers.empty() || !scale.is_in_order(mark)) continue;
      if (barred.back() < numbers.front()) run.from = numbers.front();
      if (barred.back() > numbers.back()) run.to = numbers.back();
    }
    if (run.from || run.to) {
      const auto is_beyond = [&](int32_t value) {
        return is_quantity(value) && (run.from ? value > *run.from : value < *run.to);
      };
      if (numbers.size() == 1 && std::ranges::none_of(scale.values, is_beyond))
        run = {numbers.front(), numbers.front()};
      condition.run = run;
    } else if (!numbers.empty() || barred.size() < condition.values.size()) {
      condition.values = std::move(barred);
      condition.is_negated = true;
    }
    return condition;
  }

  const Cases* cases_;
  size_t plain_answers_;
  Pace* pace_;
  std::vector<Scale> scales_;
  Numbers left_;
};

/// The answers that are most often right.
std::vector<size_t> likely_last_answers(const Cases& cases) {
  std::vector<size_t> answers(cases.answers);
  std::iota(answers.begin(), answers.end(), 0);
  std::vector<int64_t> rights(cases.answers);
  for (size_t each = 0; each < cases.size; ++each) {
    for (const size_t answer : answers) rights[answer] += cases.is_right(each, answer) ? 1 : 0;
  }
  std::erase_if(answers, [&](size_t answer) { return rights[answer] == 0; });
  std::ranges::stable_sort(answers, {}, [&](size_t answer) { return -rights[answer]; });
  answers.resize(std::min(answers.size(), kMostLastAnswers));
  return answers;
}

/// Dropping one column at a time can miss that one or two others would do in place of several. The
/// columns come with the least wanted first.
std::optional<std::vector<size_t>> fewer_columns(const Cases& cases,
                                                 const std::vector<size_t>& columns, size_t than,
                                                 Pace& pace) {
  const uint64_t last_step = pace.steps() + kStepsForFewerColumns;
  for (size_t count = 1; count < std::min<size_t>(than, 3); ++count) {
    for (size_t first = columns.size(); first-- > 0;) {
      if (cases.columns[columns[first]].sort < Sign::Sort::Digest || pace.steps() > last_step)
        break;
      if (count == 1 && are_enough(cases, {columns[first]}, pace))
        return std::vector{columns[first]};
      for (size_t second = first + 1;
           count == 2 && second < columns.size() && pace.steps() <= last_step; ++second) {
        std::vector<size_t> pair{columns[first], columns[second]};
        if (are_enough(cases, pair, pace)) return pair;
      }
    }
  }
  return std::nullopt;
}

/// The choices of columns that are worth trying. The last always serves.
std::vector<std::vector<size_t>> choices_of_columns(const Cases& cases, Pace& pace) {
  using Sort = Sign::Sort;
  std::vector<size_t> all(cases.columns.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::stable_sort(all, {}, [&](size_t column) { return cases.columns[column].sort; });
  std::vector<size_t> counts_first = all;
  std::ranges::stable_partition(counts_first, [&](size_t column) {
    const Sort sort = cases.columns[column].sort;
    return sort < Sort::Field || sort == Sort::Count || sort == Sort::Total;
  });
  std::vector<std::vector<size_t>> choices{needed_columns(cases, all, pace)};
  if (counts_first != all) choices.push_back(needed_columns(cases, counts_first, pace));
  if (auto fewer = fewer_columns(cases, all, choices.front().size(), pace))
    choices.push_back(std::move(*fewer));
  for (std::vector<size_t>& needed : choices) {
    // That a value was not kept is nothing that a player can see, so the site has to tell.
    const bool has_gaps = std::ranges::any_of(needed, [&](size_t column) {
      return std::ranges::count(cases.columns[column].values, kNotKept) > 0;
    });
    std::vector<size_t> kept = all;
    std::erase_if(kept, [&](size_t column) {
      return std::ranges::count(needed, column) == 0 &&
             !(has_gaps && cases.columns[column].is_of_site);
    });
    needed = std::move(kept);
  }
  choices.push_back(all);
  choices.erase(std::ranges::unique(choices).begin(), choices.end());
  return choices;
}

/// The column of the sum or the difference of two, unless it would not always be a number.
std::optional<Cases::Column> joined(const Cases::Column& first, const Cases::Column& second,
                                    bool subtracts) {
  Cases::Column both{{first.reading.sign, second.reading.sign, subtracts}, first.sort, true};
  both.values.reserve(first.values.size());
  for (size_t at = 0; at < first.values.size(); ++at) {
    both.values.push_back(both.reading.of(first.values[at], second.values[at]));
    if (!is_quantity(first.values[at]) || !is_quantity(second.values[at]) ||
        !is_quantity(both.values.back()))
      return std::nullopt;
  }
  return both;
}

/// Keeps the shortest of the tables that it is asked to try.
class Shortest {
 public:
  Shortest(size_t plain_answers, Pace& pace)
      : plain_answers_(plain_answers), pace_(&pace), last_step_(pace.steps() + kStepsForTable) {}

  /// A table has to save at least so many lines.
  void try_with(const Cases& cases, size_t saving = 0) {
    if (pace_->steps() > last_step_) return;
    LineMaker maker(cases, plain_answers_, *pace_);
    const size_t most_lines = lines ? lines->size() - saving : kMostLines;
    for (const size_t last : likely_last_answers(cases)) {
      auto made =
          maker.make(last, lines ? std::min(most_lines, lines->size()) : most_lines, last_step_);
      if (!made) continue;
      if (!lines) allow_for_bettering();
      if (!lines || is_shorter(*made, *lines)) lines = std::move(made);
    }
  }

  /// A staircase of lines, as for a run to add to a score, is often one line about their sum.
  void try_joining_columns(const Cases& cases) {
    allow_for_bettering();
    for (size_t first = cases.columns.size(); first-- > 0;) {
      for (size_t second = 0; second < first; ++second) {
        if (!cases.columns[first].unit || cases.columns[first].unit != cases.columns[second].unit)
          continue;
        for (const bool subtracts : {false, true}) {
          if (pace_->steps() > last_step_ || (lines && lines->size() <= kLinesThatAJoinSaves + 1))
            return;
          if (auto column = joined(cases.columns[first], cases.columns[second], subtracts))
            try_with_column(cases, std::move(*column));
        }
      }
    }
  }

  std::optional<std::vector<Line>> lines;

 private:
  void allow_for_bettering() { last_step_ = pace_->steps() + kStepsForBetterTable; }

  void try_with_column(Cases cases, Cases::Column column) {
    cases.columns.push_back(std::move(column));
    std::vector<size_t> all(cases.columns.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<size_t> needed = needed_columns(cases, all, *pace_);
    if (std::ranges::count(needed, all.back()) > 0)
      try_with(projected(cases, needed, *pace_), kLinesThatAJoinSaves);
    if (!lines || lines->size() > kLinesThatAJoinSaves + 1) try_with(cases, kLinesThatAJoinSaves);
  }

  size_t plain_answers_;
  Pace* pace_;
  uint64_t last_step_;
};

}  // namespace

bool is_shorter(const std::vector<Line>& one, const std::vector<Line>& other) {
  const auto length = [](const std::vector<Line>& lines) {
    size_t conditions = 0;
    for (const Line& line : lines) conditions += line.conditions.size();
    return std::pair(lines.size(), conditions);
  };
  return length(one) < length(other);
}

std::optional<std::vector<Line>> shorten(const Cases& cases, size_t plain_answers, Pace& pace) {
  const std::vector<std::vector<size_t>> choices = choices_of_columns(cases, pace);
  Shortest shortest(plain_answers, pace);
  for (const std::vector<size_t>& columns : choices) {
    if (!shortest.lines || &columns != &choices.back())
      shortest.try_with(projected(cases, columns, pace));
  }
  shortest.try_joining_columns(projected(cases, choices.front(), pace));
  return std::move(shortest.lines);
}

}  // namespace muster::strategy
