// The passes that only save batches work. The random rulesets show that they change no game.
#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/passes/prepare.h"
#include "tests/support/engines.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ir::Op;

ir::Program with_rule(const std::string& body) {
  return Rules::from_text(R"(play 3 turns
    kind Unit { size: 1 to 3
      hits: 0 to 99 = 0 }
    roster Unit
    | id | size |
    | A  | 1    |
    | B  | 3    |
    | C  | 1    |
    track score: 0 to 99 = 0
    measure score = score
    measure hits of Unit = hits
    rule only {
    )" + body + "\n}")
      .program();
}

int64_t in_batches(Op op, const ir::Program& compiled) {
  const ir::Program program = ir::prepare_for_batches(compiled);
  return std::ranges::count(program.steps.front().function.code, op, &ir::Instruction::op);
}

bool plays_as_written(const ir::Program& program) {
  Simulator simulator(program);
  return play_batch(simulator, Engine::Interpreter) == watch_games(program);
}

TEST(BatchPasses, RollOnceForBothWaysOfABranch) {
  const ir::Program twins = with_rule("if score > 3 { score = d6 } else { score = d6 + 2 }");
  EXPECT_EQ(in_batches(Op::Roll, twins), 1);
  EXPECT_TRUE(plays_as_written(twins));
  EXPECT_EQ(in_batches(Op::Roll, with_rule("if score > 3 { score = d6 } else { score = d8 }")), 2);
}

TEST(BatchPasses, LeaveEachWayItsOwnFault) {
  for (const char* condition : {"score > 3", "score <= 3"}) {
    const ir::Program program =
        with_rule(std::string("if ") + condition + " { score = d6 * 20 } else { score = d6 * 20 }");
    ASSERT_TRUE(watch_games(program).fault);
    EXPECT_TRUE(plays_as_written(program)) << condition;
  }
}

TEST(BatchPasses, FindEachFaceOfALargePoolWithOneLoad) {
  const ir::Program program = with_rule("score = count(40d6 where it > turn)");
  EXPECT_EQ(in_batches(Op::Select, program), 0);
  EXPECT_TRUE(plays_as_written(program));
}

TEST(BatchPasses, WorkOutAnInnerLoopOverFixedFieldsOnce) {
  const ir::Program fixed =
      with_rule("for u in Unit { u.hits = d6 + count(Unit where size is u.size) }");
  EXPECT_EQ(in_batches(Op::Each, fixed), 1);
  EXPECT_TRUE(plays_as_written(fixed));
  EXPECT_EQ(
      in_batches(Op::Each,
                 with_rule("for u in Unit { u.hits = d6 + count(Unit where hits is u.size) }")),
      2);
}

}  // namespace
}  // namespace muster::testing
