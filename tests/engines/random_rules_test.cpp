// Random rulesets, through every engine.
#include "tests/support/random_rules.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <set>

#include "native/accelerators.h"
#include "runtime/ir/print.h"
#include "services/authoring/formatter.h"
#include "services/queries/query.h"
#include "tests/support/compiled.h"
#include "tests/support/engines.h"
#include "tests/support/environment.h"
#include "tests/support/vector_widths.h"

namespace muster::testing {
namespace {

using ::testing::Contains;

using ::testing::IsEmpty;

constexpr uint32_t kShares = 7;
constexpr int64_t kMostPlays = 30'000;

using Names = std::set<std::string>;

/// The engines that play `tried` otherwise than the reference plays `program`.
Names dissenters(const ir::Program& program, const ir::Program& tried,
                 const std::optional<Enumeration>& enumeration) {
  Names names;
  const Played expected = watch_games(program);
  for (const int32_t width : widths_of_processor()) {
    const auto simulator = simulator_of_width(tried, width);
    if (width == kVectorWidths.front()) {
      if (play_batch(*simulator, Engine::Interpreter) != expected) names.insert("interpreter");
      if (!agrees_one_by_one(*simulator, expected)) names.insert("one by one");
      if (!agrees_in_groups(*simulator, expected)) names.insert("groups");
    }
    if (play_batch(*simulator, Engine::Jit) != expected) names.insert(fmt::format("JIT {}", width));
  }
  if (enumeration && !solver_agrees(tried, *enumeration)) names.insert("solver");
  return names;
}

std::vector<int32_t> probe(const std::string& text, Engine engine, int32_t width) {
  const Query query(compiled({.ruleset = "test.rules"}, {{"test.rules", text}}, width), "probe",
                    {{"a", CellType::Int32}, {"b", CellType::Int32}}, {CellType::Int32});
  if (engine == Engine::Jit) {
    EXPECT_EQ(query.evaluator().machine_code().vector_width, width);
  }
  std::vector<int32_t> b(401);
  std::iota(b.begin(), b.end(), -200);
  std::vector<int32_t> a = b;
  for (int32_t& value : a) value = std::abs(value) % 10;
  std::vector<int32_t> results(b.size());
  const std::array<const void*, 2> inputs{a.data(), b.data()};
  const std::array<void*, 1> outputs{results.data()};
  query.evaluator().run({inputs, outputs, b.size(), {}, engine, [](const BadRow&) {}});
  return results;
}

/// Returns whether it was small enough to enumerate.
bool expect_agreement(uint32_t seed) {
  const std::string text = random_rules(seed);
  SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
  const SharedRules rules = compiled_text(text);
  const auto enumeration = enumerate(rules->program(), seed % 10 == 0 ? 500 : kMostPlays);
  EXPECT_THAT(dissenters(rules->program(), rules->program(), enumeration), IsEmpty());

  Sources sources;
  const std::string tidy = formatted(sources, sources.add("", text));
  EXPECT_NE(tidy, text);
  EXPECT_TRUE(ir::print(compiled_text(tidy)->program()) == ir::print(rules->program()));

  const std::string query = text.substr(0, text.find("rule "));
  const std::vector<int32_t> widths = widths_of_processor();
  EXPECT_EQ(probe(query, Engine::Jit, widths.at(seed % widths.size())),
            probe(query, Engine::Interpreter, 4));
  return enumeration.has_value();
}

class RandomRulesets : public ::testing::TestWithParam<uint32_t> {};

TEST_P(RandomRulesets, AreTheSameInEveryEngineAndWhenFormatted) {
  const uint32_t first = from_environment("MUSTER_RANDOM_FIRST", 0);
  const uint32_t end = first + from_environment("MUSTER_RANDOM_RULESETS", 280);
  uint32_t tried = 0;
  uint32_t enumerated = 0;
  for (uint32_t seed = first + GetParam(); seed < end; seed += kShares, ++tried)
    EXPECT_NO_THROW(enumerated += expect_agreement(seed) ? 1 : 0) << "seed " << seed;
  fmt::print("{} of {} were enumerated as well\n", enumerated, tried);
  EXPECT_GE(enumerated, tried * 3 / 4);
}

INSTANTIATE_TEST_SUITE_P(Share, RandomRulesets, ::testing::Range(0U, kShares));

TEST(TheRandomRulesets, ReachEveryOperationAndMostlyPlayToTheEnd) {
  std::set<ir::Op> lowered;
  // A batch has no audience and no calls. Queries have parameters and results in machine code.
  std::set batched{ir::Op::Nothing, ir::Op::Parameter, ir::Op::Choose, ir::Op::Say, ir::Op::Result};
  int varied = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    ir::Program program = compiled_text(random_rules(seed))->program();
    for (const ir::Function* function : program.all_functions()) {
      for (const ir::Instruction& instruction : function->code) lowered.insert(instruction.op);
    }
    const Simulator simulator(program);
    for (const ir::Function* function : simulator.program().sequence()) {
      for (const ir::Instruction& instruction : function->code) batched.insert(instruction.op);
    }
    const Played played = watch_games(program);
    varied +=
        !played.fault && std::set(played.games.begin(), played.games.end()).size() > 1 ? 1 : 0;
  }
  for (const ir::Operation& row : ir::kOperations) {
    const ir::Op op = row.op;
    if (op == ir::Op::Nothing || op == ir::Op::Hits) continue;
    EXPECT_THAT(lowered, Contains(op)) << ir::name_of(op);
    EXPECT_THAT(batched, Contains(op)) << ir::name_of(op);
  }
  EXPECT_GT(varied, 30);
}

TEST(TheRandomRulesets, ShowUpAnEngineThatComparesTheWrongWayRound) {
  Names all{"interpreter", "one by one", "groups", "solver"};
  for (const int32_t width : widths_of_processor()) all.insert(fmt::format("JIT {}", width));
  Names caught;
  for (uint32_t seed = 1; seed < 20 && caught != all; ++seed) {
    const ir::Program program = compiled_text(random_rules(seed))->program();
    ir::Program wrong = program;
    for (ir::Function* function : wrong.all_functions()) {
      for (ir::Instruction& each : function->code) {
        if (each.op == ir::Op::Less) std::swap(each.operands[0], each.operands[1]);
      }
    }
    caught.merge(dissenters(program, wrong, enumerate(program, kMostPlays)));
  }
  EXPECT_EQ(caught, all);
}

}  // namespace
}  // namespace muster::testing
