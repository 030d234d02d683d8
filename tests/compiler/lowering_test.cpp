#include <gmock/gmock.h>

#include "runtime/ir/print.h"
#include "runtime/passes/prepare.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string first_step_of(const std::string& text) {
  const ir::Program program =
      ir::prepare_for_batches(Rules::from_text("play 3 turns\n" + text).program());
  return ir::print(program, program.steps.front().function);
}

TEST(Lowering, KeepsALoopOverARosterAndARollOnATable) {
  EXPECT_EQ(first_step_of(R"(
    kind Unit { ready = no }
    Unit A {}
    Unit B {}
    table rally by turn, needing d6
      | turn | score |
      | 1-2  | 5+    |
      | 3    | 3+    |
    rule rallying { for unit in Unit { unit.ready = roll on rally(turn) } }
    measure ready of Unit = ready
  )"),
            R"(play {
  %1: 0..1 = each Unit {
    %2: 1..3 = turn
    %3: 0..1 = band rally.turn 0, %2
    %4: 0..5 = roll d6
    %5: 1..6 = total d6 %4
    %6: 0..1 = band rally %3, %5
    store Unit.ready %1, %6
  }
}
)");
}

TEST(Lowering, LeavesNoCodeForARuleThatASettingTurnsOff) {
  EXPECT_EQ(first_step_of("setting fog = no\nrule weather if fog { let x = d6 }"), "play {\n}\n");
}

TEST(Passes, KeepADrawAndAFaultWhoseValuesNobodyUses) {
  const std::string code = first_step_of("track n: 0 to 3 = 0\nrule r { n = d6 }");
  EXPECT_THAT(code, HasSubstr("roll d6"));
  EXPECT_THAT(code, HasSubstr("check"));
  EXPECT_THAT(code, Not(HasSubstr("store")));
}

TEST(Passes, ProveACheckOnlyIfNoRollCanBreakIt) {
  const auto with_top_row = [](const std::string& rolls) {
    return first_step_of(fmt::format(R"(
      kind Unit {{ level: 1 to 2 = 1 }}
      Unit A {{}}
      Unit B {{}}
      table rise by level, needing 2d6
        | level | score |
        | 1     | 7+    |
        | 2     | {}    |
      rule rising {{ for unit in Unit where roll on rise(level) {{ unit.level += 1 }} }})",
                                     rolls));
  };
  EXPECT_THAT(with_top_row("13+"), HasSubstr("check proven"));
  EXPECT_THAT(with_top_row("12"), HasSubstr("check \"'level' has to be"));
}

TEST(Compiler, NamesNoGame) {
  for (const char* folder : {"compiler", "runtime"}) {
    for (const char* extension : {".h", ".cpp"}) {
      for (const std::string& path : files_under(folder, extension)) {
        const std::string code = read_file(project_root() / path);
        for (const char* word :
             {"Union", "Confederate", "flank", "ambush", "platoon", "etachment", "reinforce",
              "Reserve", "reserves", "flyer", "stage", "Gettysburg", "fired on"}) {
          EXPECT_EQ(code.find(word), std::string::npos) << path << " has " << word;
        }
      }
    }
  }
}

}  // namespace
}  // namespace muster::testing
