// Exact draws from joint odds. Every detail here decides which results a seed produces, so none of
// it can change. docs/chance.md defines it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "runtime/solver/outcomes.h"

namespace muster::outcomes {

/// Draws a row a value at a time, each from an alias table of its odds given those before it.
class AliasTree {
 public:
  /// A game's place in the tree: a table, or after the last value the number of its row.
  using Place = uint32_t;
  /// Gives one game's further words, each time that it is called.
  using MoreWords = std::function<uint32_t()>;
  using MoreWordsOf = std::function<MoreWords(size_t game)>;

  /// The rows ascend, and their first `known` values are not drawn. It takes what it holds from
  /// `entries_left`, and throws `TooManyStates` if that runs out.
  AliasTree(const solver::Outcomes<mpq_class>& rows, size_t known, uint64_t& entries_left);

  /// Games start at the place that has the number of their known values, in ascending order.
  size_t starts() const { return starts_; }

  /// Takes each game one value on by its word. The rare word that settles nothing needs more.
  void draw(std::span<const uint32_t> words, std::span<Place> places, std::span<int32_t> values,
            const MoreWordsOf& more) const;
  /// The same, and quicker, for a tree of one table.
  void draw_only(std::span<const uint32_t> words, std::span<int32_t> values,
                 const MoreWordsOf& more) const;
  bool is_one_table() const { return tables_.size() == 1; }

  /// An entry of a table has two exits: its own outcome, and then its alias. These are their
  /// values.
  std::span<const int32_t> exits() const { return values_; }
  /// Quicker still than `draw_only`, it adds each game to the count of the exit that it takes.
  void count_exits(std::span<const uint32_t> words, std::span<uint32_t> counts,
                   const MoreWordsOf& more) const;

  /// The exact chance that `draw` gives each value and next place, read back from the thresholds.
  std::map<std::pair<int32_t, Place>, mpq_class> odds_at(Place place) const;

 private:
  struct Table {
    uint32_t first;
    /// A power of two.
    uint32_t entries;
  };

  struct Branch {
    int32_t value;
    Place next;
    mpz_class ways;
  };

  void add_table(std::vector<Branch> branches);
  size_t exit_on_threshold(Place place, size_t entry, size_t game, const MoreWordsOf& more) const;
  template <class Take>
  void take_exits(std::span<const uint32_t> words, const MoreWordsOf& more, Take take) const;

  size_t starts_ = 0;
  std::vector<Table> tables_;
  std::vector<mpz_class> totals_;
  /// By entry. A lower word takes the first exit, and a higher the second. One that is equal takes
  /// the first with a chance of the remainder in the table's total.
  std::vector<uint32_t> thresholds_;
  std::vector<mpz_class> remainders_;
  /// By exit.
  std::vector<int32_t> values_;
  std::vector<Place> nexts_;
};

}  // namespace muster::outcomes
