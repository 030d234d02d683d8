// Only some triggers are tested after each rule. That keeps the code short, and may not be seen.
#include <gmock/gmock.h>

#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

int32_t instructions_in(const std::string& text) {
  ir::Program program = Rules::from_text("play 5 turns\ntrack n = 0\n" + text).program();
  int32_t count = 0;
  for (const ir::Function* function : program.all_functions()) count += function->size();
  return count;
}

int32_t first_turn_of_late(const std::string& text) {
  const Rules rules = Rules::from_text("play 9 turns\ntrack n = 0\ntrack x = 0\nevent e\n" + text +
                                       "\nrule late { n += 1 }\nmeasure m = first turn when n > 0");
  return counts_of(rules.program(), Simulator(rules.program()).simulate({}), "m").begin()->first;
}

TEST(TriggerCode, GrowsInLineWithTheText) {
  for (const std::string pattern :
       {"event e{0}\nrule r{0} {{ n += 1 }}\nstart r{0} 1 turn after e{0}\n",
        "track t{0} = 0\nrule r{0} {{ t{0} += d6 }}\nstop r{0} when t{0} > 9\n"}) {
    EXPECT_LE(instructions_in(numbered(pattern, 660)), 10 * instructions_in(numbered(pattern, 66)));
  }
}

TEST(TriggerCode, PassesAConditionOnToTheDelaysAroundIt) {
  EXPECT_EQ(first_turn_of_late("rule r { if turn is 2 { x = 1 } }\nstart late 3 turns after (1 "
                               "turn after (when x is 1))"),
            6);
}

TEST(TriggerCode, SeesWhatARuleHasChangedBeforeItReports) {
  EXPECT_EQ(first_turn_of_late(
                "rule r { if turn is 2 {\nx = 1\nreport e\nx = 0\n} }\n"
                "rule other { x = 0 }\nstart other 1 turn after e\nstart late when x is 1"),
            2);
}

TEST(TriggerCode, CatchesUpWithTheStartingPositionInTheSetUp) {
  EXPECT_EQ(
      first_turn_of_late(
          "rule r in setup { x = 1 }\nstop r when x is 1\nstart late 3 turns after (when n is 0)"),
      3);
}

}  // namespace
}  // namespace muster::testing
