#include "runtime/outcomes/alias_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "runtime/solver/effort.h"

namespace muster::outcomes {
namespace {

constexpr uint32_t kWordBits = 32;

/// Rows that agree in their first values.
struct RowRun {
  size_t from;
  size_t to;
};

/// Parts a run wherever the rows differ in their first `values`.
std::vector<RowRun> parted(const solver::Outcomes<mpq_class>& rows, RowRun run, size_t agreed,
                           size_t values) {
  const auto part_of = [&](size_t row) { return rows.row(row).first(values).subspan(agreed); };
  std::vector<RowRun> runs;
  for (size_t row = run.from; row < run.to; ++row) {
    if (row == run.from || !std::ranges::equal(part_of(row - 1), part_of(row))) {
      runs.push_back({row, row});
    }
    ++runs.back().to;
  }
  return runs;
}

/// Whether words, as the digits of a fraction, are less than another.
bool is_below(mpz_class numerator, const mpz_class& denominator,
              const AliasTree::MoreWords& next_word) {
  while (numerator != 0) {
    numerator <<= kWordBits;
    const mpz_class digit = numerator / denominator;
    numerator %= denominator;
    if (const uint32_t word = next_word(); word != digit.get_ui()) return word < digit.get_ui();
  }
  return false;
}

}  // namespace

AliasTree::AliasTree(const solver::Outcomes<mpq_class>& rows, size_t known,
                     uint64_t& entries_left) {
  std::vector<RowRun> runs = parted(rows, {0, rows.size()}, 0, known);
  starts_ = runs.size();
  for (size_t value = known; value < rows.width; ++value) {
    const size_t first_of_next = value + 1 == rows.width ? 0 : tables_.size() + runs.size();
    std::vector<RowRun> next_runs;
    for (const RowRun run : runs) {
      std::vector<Branch> branches;
      for (const RowRun part : parted(rows, run, value, value + 1)) {
        const auto ways = std::span(rows.ways).first(part.to).subspan(part.from);
        branches.push_back({rows.row(part.from)[value],
                            static_cast<Place>(first_of_next + next_runs.size()),
                            std::accumulate(ways.begin(), ways.end(), mpz_class())});
        next_runs.push_back(part);
      }
      if (std::bit_ceil(branches.size()) > entries_left) throw solver::TooManyStates();
      entries_left -= std::bit_ceil(branches.size());
      add_table(std::move(branches));
    }
    runs = std::move(next_runs);
  }
}

/// Vose's method, in whole numbers.
void AliasTree::add_table(std::vector<Branch> branches) {
  const auto entries = static_cast<uint32_t>(std::bit_ceil(branches.size()));
  tables_.push_back({static_cast<uint32_t>(thresholds_.size()), entries});
  if (entries == 1) branches.front().ways = 1;
  mpz_class& total = totals_.emplace_back();
  for (Branch& branch : branches) {
    total += branch.ways;
    branch.ways *= entries;
  }
  branches.resize(entries, {branches.front().value, branches.front().next, 0});

  std::vector<uint32_t> aliases(entries);
  std::iota(aliases.begin(), aliases.end(), 0);
  std::vector<uint32_t> short_ones;
  std::vector<uint32_t> tall_ones;
  for (uint32_t entry = 0; entry < entries; ++entry) {
    (branches[entry].ways < total ? short_ones : tall_ones).push_back(entry);
  }
  while (!short_ones.empty()) {
    const uint32_t filled = short_ones.back();
    const uint32_t giver = aliases[filled] = tall_ones.back();
    short_ones.pop_back();
    branches[giver].ways -= total - branches[filled].ways;
    if (branches[giver].ways >= total) continue;
    tall_ones.pop_back();
    short_ones.push_back(giver);
  }

  const uint32_t low_bits = kWordBits - std::countr_zero(entries);
  for (uint32_t entry = 0; entry < entries; ++entry) {
    // Both exits of a full entry are its own.
    const mpz_class own = aliases[entry] == entry ? mpz_class() : branches[entry].ways << low_bits;
    const mpz_class words = own / total;
    thresholds_.push_back(static_cast<uint32_t>((uint64_t{entry} << low_bits) + words.get_ui()));
    remainders_.emplace_back(own % total);
    for (const uint32_t outcome : {entry, aliases[entry]}) {
      values_.push_back(branches[outcome].value);
      nexts_.push_back(branches[outcome].next);
    }
  }
}

[[gnu::noinline]] size_t AliasTree::exit_on_threshold(Place place, size_t entry, size_t game,
                                                      const MoreWordsOf& more) const {
  return (2 * entry) + (is_below(remainders_[entry], totals_[place], more(game)) ? 0 : 1);
}

void AliasTree::draw(std::span<const uint32_t> words, std::span<Place> places,
                     std::span<int32_t> values, const MoreWordsOf& more) const {
  for (size_t game = 0; game < values.size(); ++game) {
    const uint32_t word = words[game];
    const Table table = tables_[places[game]];
    const size_t entry = table.first + ((uint64_t{word} * table.entries) >> kWordBits);
    const size_t exit = word == thresholds_[entry]
                            ? exit_on_threshold(places[game], entry, game, more)
                            : (2 * entry) + static_cast<size_t>(word > thresholds_[entry]);
    values[game] = values_[exit];
    places[game] = nexts_[exit];
  }
}

template <class Take>
void AliasTree::take_exits(std::span<const uint32_t> words, const MoreWordsOf& more,
                           Take take) const {
  const uint64_t entries = tables_.front().entries;
  const uint32_t* const thresholds = thresholds_.data();
  const size_t games = words.size();
#pragma GCC unroll 4
  for (size_t game = 0; game < games; ++game) {
    const uint32_t word = words[game];
    const size_t entry = (word * entries) >> kWordBits;
    const uint32_t threshold = thresholds[entry];
    if (word == threshold) [[unlikely]] {
      take(game, exit_on_threshold(0, entry, game, more));
    } else {
      take(game, (2 * entry) + static_cast<size_t>(word > threshold));
    }
  }
}

void AliasTree::draw_only(std::span<const uint32_t> words, std::span<int32_t> values,
                          const MoreWordsOf& more) const {
  const std::span<const int32_t> exits = values_;
  take_exits(words, more, [=](size_t game, size_t exit) { values[game] = exits[exit]; });
}

void AliasTree::count_exits(std::span<const uint32_t> words, std::span<uint32_t> counts,
                            const MoreWordsOf& more) const {
  if (tables_.front().entries == 1) {
    counts.back() += words.size();
    return;
  }
  take_exits(words, more, [=](size_t /*game*/, size_t exit) { ++counts[exit]; });
}

std::map<std::pair<int32_t, AliasTree::Place>, mpq_class> AliasTree::odds_at(Place place) const {
  const auto [first, entries] = tables_[place];
  const mpz_class all_words = mpz_class(1) << kWordBits;
  const mpz_class words_each = all_words / entries;
  std::map<std::pair<int32_t, Place>, mpq_class> odds;
  for (size_t entry = first; entry < first + entries; ++entry) {
    const mpq_class own =
        (thresholds_[entry] % words_each) + (mpq_class(remainders_[entry]) / totals_[place]);
    odds[{values_[2 * entry], nexts_[2 * entry]}] += own / all_words;
    odds[{values_[(2 * entry) + 1], nexts_[(2 * entry) + 1]}] += (words_each - own) / all_words;
  }
  return odds;
}

}  // namespace muster::outcomes
