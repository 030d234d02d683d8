#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "native/accelerators.h"
#include "runtime/solver/odds.h"
#include "tests/support/armies.h"
#include "tests/support/enumeration.h"
#include "tests/support/playable.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint64_t kGamesSampled = 20'000;

/// Throws if it is not solved.
Fractions fractions_of(const Rules& rules, const std::string& measure,
                       const std::string& subject = "",
                       uint64_t most_states = SolverOptions{}.most_states) {
  const auto which = find_result(rules.program(), measure, subject);
  const Odds odds = solve(rules.program(), {true, most_states, which});
  Fractions fractions;
  for (const auto& [value, chance] : odds.of(which.first, which.second).at(0)) {
    fractions[value] = *chance.fraction;
  }
  return fractions;
}

void expect_agreement(const Chances& chances, Counts counts) {
  mpq_class sum;
  for (const auto& [value, chance] : chances) {
    sum += *chance.fraction;
    const double expected = kGamesSampled * chance.value;
    EXPECT_NEAR(static_cast<double>(counts[value]), expected,
                (6 * std::sqrt(expected * (1 - chance.value))) + 4)
        << "value " << value;
    counts.erase(value);
  }
  EXPECT_EQ(sum, 1);
  EXPECT_THAT(counts, ::testing::IsEmpty()) << "the solver calls these impossible";
}

class Solver : public ::testing::TestWithParam<Playable> {};

TEST_P(Solver, SumsToExactlyOneAndAgreesWithSimulation) {
  const std::set<std::string> too_large{"all_mods",
                                        "random_events",
                                        "full_entry_areas",
                                        "rushing",
                                        "examples_arnhem_victory",
                                        "tests_language_arithmetic",
                                        "tests_language_cards",
                                        "tests_language_lists",
                                        "tests_language_time"};
  const bool must_solve = !too_large.contains(GetParam().name);
  const Rules rules(GetParam().request);
  const Odds odds =
      solve(rules.program(), {.fractions = true, .most_states = must_solve ? 500'000U : 20'000U});
  ASSERT_FALSE(odds.fault);
  EXPECT_EQ(odds.unsolved.empty(), must_solve);

  const Simulation simulation =
      Simulator(rules.program(), native::accelerators()).simulate({{}, kGamesSampled, Engine::Jit});
  for (size_t measure = 0; measure < odds.measures.size(); ++measure) {
    for (size_t subject = 0; subject < odds.measures[measure].size(); ++subject) {
      const std::vector<Chances>& turns = odds.of(measure, subject);
      SCOPED_TRACE(
          fmt::format("{} of subject {}", rules.program().measures[measure].name, subject));
      for (size_t turn = 0; turn < turns.size(); ++turn) {
        expect_agreement(turns[turn],
                         simulation.measures[measure][(subject * turns.size()) + turn]);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, Solver, ::testing::ValuesIn(all_playable()),
                         [](const auto& each) { return each.param.name; });

TEST(Lumping, GivesThePublishedOddsThatNineDetachmentsAreAllIn) {
  Fractions all_in = fractions_of(
      Rules::from_text(epic_army(9) +
                       "measure all_in = first turn when no Detachment where status is reserve"),
      "all_in");
  EXPECT_EQ(all_in[2], mpq_class(8, 729));
  EXPECT_EQ(all_in[2] + all_in[3], mpq_class(9329497, 34012224));
}

TEST(Lumping, SolvesThirtyDetachmentsInFewStates) {
  EXPECT_EQ(fractions_of(Rules::from_text(epic_army(30)), "arrival", "Force0", 100'000).size(), 6U);
}

TEST(Lumping, IsNotUsedWhereOrderMatters) {
  const std::string units =
      "play 2 turns\nkind Unit { done = no }\nUnit A {}\nUnit B {}\nUnit C {}\ntrack taken = "
      "no\nmeasure done of Unit = done\n";
  const std::vector<std::pair<std::string, mpq_class>> rules{
      {"for unit in Unit where not taken and d2 is 1 { unit.done = yes\ntaken = yes }", {9, 64}},
      {"for unit in first Unit where not done and d2 is 1 { unit.done = yes }", {21, 64}},
      {"for unit in Unit where (no Unit where done) and d2 is 1 { unit.done = yes }", {9, 64}},
      {"for unit in random Unit { if unit is not A { unit.done = yes } }", {5, 9}}};
  for (const auto& [rule, chance] : rules) {
    const Rules compiled = Rules::from_text(fmt::format("{}rule r {{\n{}\n}}", units, rule));
    EXPECT_EQ(solve(compiled.program(), {.fractions = true}).of(0, 2).at(0).at(1).fraction, chance)
        << rule;
  }
}

constexpr const char* kCounting = R"(
  change play 12 turns
  measure by_sum = count(Force where status is arrived)
  measure most = count(Force where status is arrived) is over 2
  # The needless 'otherwise' keeps this from being taken for a plain sum.
  measure by_states = count(Force where status is arrived) + (highest 0 among Force where status is due otherwise 0)
)";
constexpr const char* kSharedTrigger =
    "start rolling after fired on\nassume fired on (side = Union, range = 1 hex), with chance 1 in "
    "3\n";

TEST(Totals, ByConvolutionMatchThoseByStates) {
  for (const std::string trigger : {"", kSharedTrigger}) {
    const Rules rules = Rules::from_text(gettysburg_army(5) + kCounting + trigger);
    Fractions by_sum = fractions_of(rules, "by_sum");
    EXPECT_EQ(by_sum, fractions_of(rules, "by_states"));
    EXPECT_EQ(fractions_of(rules, "most")[1], by_sum[3] + by_sum[4] + by_sum[5]);
  }
}

TEST(Totals, OverFiftyForcesNeedOnlyAFewHundredStates) {
  for (const std::string trigger : {"", kSharedTrigger}) {
    mpq_class sum;
    for (const auto& [value, chance] : fractions_of(
             Rules::from_text(gettysburg_army(50) + kCounting + trigger), "by_sum", "", 300)) {
      sum += chance;
    }
    EXPECT_EQ(sum, 1);
  }
}

TEST(Totals, DoNotTakeEntitiesThatShareARollForIndependent) {
  const Rules rules = Rules::from_text(R"(
    play 1 turn
    kind Unit { done = no }
    Unit A {}
    Unit B {}
    rule r {
      let luck = d2
      for unit in Unit { unit.done = luck is 1 }
    }
    measure done = count(Unit where done))");
  EXPECT_EQ(fractions_of(rules, "done"), (Fractions{{0, {1, 2}}, {2, {1, 2}}}));
}

TEST(FirstTurnWhen, IsJudgedInThePhaseThatEndsTheGameBeforeTheFinishUndoesIt) {
  const Rules rules = Rules::from_text(R"(
    play 2 turns
    track won = no
    rule winning { won = yes
      end the game }
    rule forgetting in finish { won = no }
    measure win = first turn when won)");
  EXPECT_EQ(fractions_of(rules, "win"), (Fractions{{1, 1}}));
}

TEST(SolvedFaults, ThatNoGameLivesToReachAreNotTheOnesReported) {
  const Rules rules = Rules::from_text(R"(
    play 2 turns
    track early: 0 to 1 = 0
    track late: 0 to 1 = 0
    rule first_fault { early = d2 + 1 }
    rule second_fault in finish { late = d2 + 1 }
    measure late = late)");
  EXPECT_THAT(solve(rules.program(), {}).fault->message, ::testing::HasSubstr("'early'"));
}

TEST(Given, ConditionsTheSolverAndEachEngineAlike) {
  const Rules rules = Rules::from_text(
      "play 2 turns\ntrack sum = 0\nrule r { sum += d6 }\nmeasure high = first turn when sum is 6 "
      "or more\nmeasure so_far = sum each turn",
      {.given = "sum is at least 10"});
  const Odds odds = solve(rules.program(), {.fractions = true});
  EXPECT_EQ(odds.given->fraction, mpq_class(1, 6));
  EXPECT_EQ(odds.of(0, 0)[0].at(1).fraction, mpq_class(1, 2));
  EXPECT_EQ(odds.of(1, 0)[0].at(5).fraction, mpq_class(1, 3));

  Simulator simulator(rules.program(), native::accelerators());
  const Simulation simulation = simulator.simulate({{}, 60'001, Engine::Jit, 2});
  EXPECT_TRUE(simulation.measures ==
              simulator.simulate({{}, 60'001, Engine::Interpreter}).measures);
  EXPECT_NEAR(static_cast<double>(counts_of(rules.program(), simulation, "high").at(1)), 5000, 350);
}

}  // namespace
}  // namespace muster::testing
