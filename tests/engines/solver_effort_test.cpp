// How the solver shares out its effort, and the stores that keep its memory small.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "runtime/solver/convolution.h"
#include "runtime/solver/odds.h"
#include "runtime/solver/state_set.h"
#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

TEST(SolverRation, BoundsTheWasteOfAnyNumberOfFailures) {
  for (const size_t questions : {10, 1'000, 50'000}) {
    solver::Ration ration(500'000, questions);
    solver::Effort first = ration.next(500'000);
    first.spend(1'000'000'000);
    ration.note_failure(first);
    uint64_t wasted = 0;
    for (size_t question = 1; question < questions; ++question) {
      solver::Effort effort = ration.next(500'000);
      EXPECT_NO_THROW(effort.spend(1'000));
      try {
        while (effort.spent() < 1'000'000'000) effort.spend(1 + (effort.spent() / 16));
      } catch (const solver::TooManyStates&) {
        ration.note_failure(effort);
      }
      wasted += effort.spent();
    }
    EXPECT_LT(wasted, 225'000'000U) << questions;
  }
}

TEST(SolverRation, LeavesEnoughForAnEasySubjectAfterManyHardOnes) {
  const Rules rules = Rules::from_text(
      "play 10 turns\nkind U {\nk: number\na = 0\nb = 0\nc = 0\n}\nroster U\n|id|k|\n" +
      numbered("|u{0}|{1}|\n", 200) + "|twin|1|\n|easy|0|\n" + R"(
rule r { for u in U {
  u.a += if u.k > 0 then d20 else 1
  u.b += if u.k > 0 then d20 else 1
  u.c += if u.k > 0 then d20 else 1
} }
measure best of U = max(a, max(b, c)) + k)");
  const Odds odds = solve(rules.program(), {.most_states = 50'000});
  EXPECT_EQ(std::ranges::count(odds.unsolved, 0, &Odds::Unsolved::measure), 201);
  EXPECT_EQ(odds.of(0, 201).at(0).at(10).value, 1);
}

TEST(SolverTotals, PassOverRoomThatNoRuleFills) {
  const Rules rules = Rules::from_text(R"(play 2 turns
kind U { arrived = no }
roster U
| id |
| u  |
room for 49999 more U
rule r { for u in U where not arrived { if d6 is 6 { u.arrived = yes } } }
measure m = count(U where arrived))");
  const Chances chances = solve(rules.program(), {.fractions = true}).of(0, 0).at(0);
  EXPECT_EQ(chances.size(), 2U);
  EXPECT_EQ(chances.at(1).fraction, mpq_class(11, 36));
}

TEST(SolverTotals, AreTheSameForNearAndFarValues) {
  for (const int32_t step : {1, 1'000'000}) {
    solver::Effort effort(5);
    solver::Convolver<double> convolver(effort);
    const solver::Spread<double> term{{-step, 0.25}, {0, 0.25}, {step, 0.5}};
    const solver::Spread<double> both = convolver.add(term, term);
    EXPECT_EQ(
        both,
        (solver::Spread<double>{
            {-2 * step, 0.0625}, {-step, 0.125}, {0, 0.3125}, {step, 0.25}, {2 * step, 0.25}}));
    EXPECT_THROW(convolver.add(both, term), solver::TooManyStates);
  }
}

TEST(SolverStates, GiveLongRowsBackFromAboutAByteForEachCell) {
  const std::vector<int32_t> values{5'000, ir::kNone, 4'872, 4'873,     5'126,
                                    5'127, 5'128,     0,     INT32_MAX, -1'000'000'000};
  const auto row_with = [](int32_t value) {
    std::vector<int32_t> row(100, 7);
    row.front() = row.back() = value;
    row[50] = value == 5'000 ? ir::kNone : value;
    return row;
  };
  solver::StateSet states(100);
  for (int round = 0; round < 2; ++round) {
    for (size_t at = 0; at < values.size(); ++at) {
      EXPECT_EQ(states.insert(row_with(values[at])), at);
      EXPECT_TRUE(std::ranges::equal(states.row(at), row_with(values[at]))) << values[at];
    }
  }
  EXPECT_LE(states.bytes(), 112 * values.size());
}

TEST(Tallies, OfWideRangesCountEveryValueOfEverySlot) {
  const ir::Variable variable{.range = ir::Range::any_number().or_none(), .initial = {0, 0}};
  std::vector<Tally> tallies(2, Tally(variable, 1));
  std::vector<std::map<int32_t, uint64_t>> expected(2);
  for (int32_t game = 0; game < 30'000; ++game) {
    const std::vector<int32_t> values{(game * 7'919) % 10'007, game % 3 == 0 ? ir::kNone : -game};
    tallies[game % 2].add_lanes(values, 1, 1);
    for (size_t slot = 0; slot < 2; ++slot) ++expected[slot][values[slot]];
  }
  tallies[0].add(std::move(tallies[1]));
  const std::vector<Counts> counts = std::move(tallies[0]).counts();
  for (size_t slot = 0; slot < 2; ++slot) {
    EXPECT_TRUE((std::vector<Counts::value_type>(counts[slot].begin(), counts[slot].end()) ==
                 std::vector<Counts::value_type>(expected[slot].begin(), expected[slot].end())));
  }
}

}  // namespace
}  // namespace muster::testing
