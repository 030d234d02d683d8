#include "runtime/outcomes/alias_tree.h"

#include <gmock/gmock.h>

#include <array>

#include "runtime/solver/effort.h"

namespace muster::outcomes {
namespace {

/// Of the values 10, 20 and so on.
AliasTree table_of(const std::vector<mpz_class>& ways, uint64_t entries_left = 100) {
  solver::Outcomes<mpq_class> rows{.width = 1};
  for (const mpz_class& each : ways) {
    rows.values.push_back(10 * static_cast<int32_t>(rows.size() + 1));
    rows.ways.push_back(each);
  }
  return {rows, 0, entries_left};
}

/// It has to take just these words, and to give the same in each way of drawing.
int32_t value_for(const AliasTree& tree, const std::vector<uint32_t>& words) {
  size_t taken = 1;
  const AliasTree::MoreWordsOf more = [&](size_t) {
    taken = 1;
    return [&] { return words.at(taken++); };
  };
  const std::span<const uint32_t> first = std::span(words).first(1);
  std::array<AliasTree::Place, 1> places{};
  std::array<int32_t, 1> value{};
  tree.draw(first, places, value, more);
  EXPECT_EQ(taken, words.size());

  std::array<int32_t, 1> only{};
  tree.draw_only(first, only, more);
  EXPECT_EQ(only, value);
  std::vector<uint32_t> counts(tree.exits().size());
  tree.count_exits(first, counts, more);
  EXPECT_EQ(tree.exits()[std::ranges::find(counts, 1) - counts.begin()], value.front());
  return value.front();
}

TEST(AnAliasTable, ReadsFurtherWordsOnlyWhileTheyMatchAnEndlessFraction) {
  constexpr uint32_t kThird = 0x55555555;
  const AliasTree tree = table_of({1, 2});
  EXPECT_EQ(value_for(tree, {kThird - 1}), 10);
  EXPECT_EQ(value_for(tree, {kThird + 1}), 20);
  EXPECT_EQ(value_for(tree, {kThird, kThird - 1}), 10);
  EXPECT_EQ(value_for(tree, {kThird, kThird, kThird + 1}), 20);
  EXPECT_EQ(value_for(tree, {UINT32_MAX}), 20);
}

TEST(AnAliasTable, KeepsAChanceThatIsFarLessThanOneWord) {
  const mpz_class all = mpz_class(1) << 70U;
  const AliasTree tree = table_of({1, all - 1});
  EXPECT_EQ(tree.odds_at(0).at({10, 0}), mpq_class(1, all));
  EXPECT_EQ(value_for(tree, {0, 0, (1U << 26U) - 1}), 10);
  EXPECT_EQ(value_for(tree, {0, 0, 1U << 26U}), 20);
}

TEST(AnAliasTable, NeverGivesTheEntriesThatFillItUp) {
  const AliasTree tree = table_of({5, 1, 3, 2, 7});
  const std::map<std::pair<int32_t, AliasTree::Place>, mpq_class> expected{{{10, 0}, {5, 18}},
                                                                           {{20, 1}, {1, 18}},
                                                                           {{30, 2}, {1, 6}},
                                                                           {{40, 3}, {1, 9}},
                                                                           {{50, 4}, {7, 18}}};
  EXPECT_EQ(tree.odds_at(0), expected);
}

TEST(AnAliasTable, IsRefusedIfItHasMoreEntriesThanAreLeft) {
  EXPECT_NO_THROW(table_of({1, 1, 1}, 4));
  EXPECT_THROW(table_of({1, 1, 1}, 3), solver::TooManyStates);
}

}  // namespace
}  // namespace muster::outcomes
