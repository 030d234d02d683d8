#include "compiler/source/limits.h"

#include <gmock/gmock.h>

#include "compiler/syntax/effort.h"
#include "compiler/syntax/parser.h"
#include "native/accelerators.h"
#include "runtime/solver/odds.h"
#include "tests/support/armies.h"
#include "tests/support/engines.h"
#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

std::string messages_for(const std::string& text) { return Rules::from_text(text).messages(); }

std::string bracketed(size_t depth) {
  return "measure m = " + numbered("(", depth) + "1" + numbered(")", depth);
}

std::string chain_of_definitions(size_t length) {
  return "define x0 = turn\n" + numbered("define x{1} = max(0, x{0})\n", length);
}

/// Of a yes, for the first measure.
mpq_class chance_of_first_measure(const ir::Program& program) {
  return solve(program, {.fractions = true}).of(0, 0).at(0).at(1).fraction.value();
}

class PastALimit : public ::testing::TestWithParam<Hostile> {};

TEST_P(PastALimit, IsRefused) {
  const Rules rules = Rules::from_text(GetParam().write());
  EXPECT_FALSE(rules.compilation().program);
  EXPECT_THAT(rules.messages(), HasSubstr(GetParam().refusal));
}

INSTANTIATE_TEST_SUITE_P(On, PastALimit, ::testing::ValuesIn(hostile_rulesets()),
                         [](const auto& each) { return each.param.name; });

TEST(Limits, LeaveRoomForTenThousandForcesOrAHundredThousandTurns) {
  for (const std::string& text :
       {gettysburg_army(10'000), gettysburg_army(50) + "change play 100000 turns"}) {
    Simulator simulator(Rules::from_text(text).program(), native::accelerators());
    EXPECT_TRUE(count_games(simulator, 2, Engine::Jit) ==
                count_games(simulator, 2, Engine::Interpreter));
  }
}

// Under the sanitisers, this also shows that nothing is leaked.
TEST(Limits, OnParsingCanBeReachedAtAnyPoint) {
  for (int64_t left = 0; left < 300'000; left += 10'000) {
    const syntax::ParsingEffort effort;
    syntax::ParsingEffort::spend(limits::kParsingSteps - left, {});
    Sources sources;
    const Span text = sources.add("", "first first first first first n among U");
    EXPECT_ANY_THROW(syntax::parse_expression(sources, text));
    EXPECT_FALSE(syntax::ParsingEffort::afford(0));
  }
}

TEST(Limits, OnFiles) {
  const auto with_imports = [](size_t count, bool are_nested) {
    FileTexts files{{"0.rules", are_nested ? "" : numbered("import \"{1}\"\n", count)}};
    for (size_t file = 1; file <= count; ++file) {
      files[fmt::format("{}.rules", file)] = "";
      if (are_nested) files[fmt::format("{}.rules", file - 1)] = fmt::format("import \"{}\"", file);
    }
    return Rules({.ruleset = "0.rules"}, files).messages();
  };
  EXPECT_EQ(with_imports(limits::kFiles - 1, false), "");
  EXPECT_THAT(with_imports(limits::kFiles, false), HasSubstr("more than 500 files"));
  EXPECT_EQ(with_imports(limits::kImportDepth - 1, true), "");
  EXPECT_THAT(with_imports(limits::kImportDepth + 1, true), HasSubstr("more than 50 deep"));
}

TEST(Limits, OnBrackets) {
  EXPECT_EQ(messages_for(bracketed(limits::kBracketDepth)), "");
  EXPECT_THAT(messages_for(bracketed(limits::kBracketDepth + 1)), HasSubstr("nested more than"));
  EXPECT_THAT(messages_for(bracketed(100'000)), HasSubstr("nested more than"));
}

TEST(Limits, OnChainsOfOperators) {
  EXPECT_EQ(messages_for("measure m = 1" + numbered(" + 1", 240)), "");
  EXPECT_THAT(messages_for("measure m = 1" + numbered(" + 1", 100'000)), HasSubstr("Split it up"));
  EXPECT_THAT(messages_for("measure m = " + numbered("not ", 100'000) + "yes"),
              HasSubstr("Split it up"));
}

TEST(Limits, OnTurnsAndDice) {
  EXPECT_EQ(messages_for("play 100000 turns\nrule r { let x = 100d6 }"), "");
  EXPECT_THAT(messages_for("play 100001 turns"), HasSubstr("from 1 to 100000"));
  EXPECT_THAT(messages_for("rule r { let x = 101d6 }"), HasSubstr("from 1 to 100 dice"));
}

TEST(Limits, OnExplosions) {
  const auto throwing = [](const std::string& dice) {
    return messages_for("rule r { let x = 100d6 exploding " + dice + " as extra dice }");
  };
  EXPECT_EQ(throwing("up to 100 times"), "");
  EXPECT_THAT(throwing("up to 101 times"), HasSubstr("from 0 to 100"));
  EXPECT_EQ(throwing("up to 99 times as extra dice exploding once"), "");
  EXPECT_THAT(throwing("up to 100 times as extra dice exploding once"), HasSubstr("20,000 dice"));
}

TEST(Limits, OnDefinitionsThatNest) {
  EXPECT_EQ(messages_for(chain_of_definitions(50)), "");
  EXPECT_THAT(messages_for(chain_of_definitions(210)), HasSubstr("nested more than"));
}

TEST(Limits, LeaveRoomForThousandsOfTestsInsideEachOther) {
  const Rules rules = Rules::from_text(
      "play 1 turn\ntrack m: 0 to 6 = 0\ntrack done = no\nmeasure done = done\n"
      "rule r {\nm = d6\na0\n}\naction a100 { done = yes }\n" +
      numbered("action a{0} {{ if m > 1" + numbered(" and m > 2", 100) + " {{ a{1} }} }}\n", 100));
  EXPECT_EQ(chance_of_first_measure(rules.program()), mpq_class(2, 3));
  const Played played = watch_games(rules.program());
  const Simulator simulator(rules.program(), native::accelerators());
  EXPECT_TRUE(agrees_one_by_one(simulator, played));
  EXPECT_TRUE(agrees_in_groups(simulator, played));
}

TEST(Limits, LeaveRoomForAListThatIsSortedManyTimes) {
  const Rules rules = Rules::from_text(
      "play 1 turn\nkind U { h: 0 to 6 = 0 }\nU A { h = 3 }\nU B { }\nrule r { B.h = d6 }\n"
      "measure leads = (first x60) is B\ndefine x0 = U\n" +
      numbered("define x{1} = x{0} in order of highest h\n", 60));
  EXPECT_EQ(chance_of_first_measure(rules.program()), mpq_class(1, 2));
}

TEST(Limits, LeaveRoomForALongChainOfLookUps) {
  const Rules rules = Rules::from_text(
      "play 1 turn\nkind U { hit = no, next: U }\nU A { next = B }\nU B { next = A }\n"
      "rule r {\nlet u = hop14(random U)\nu.hit = yes\n}\nmeasure hit = A.hit\n"
      "define hop0(u: U) = u.next\n" +
      numbered("define hop{1}(u: U) = hop{0}(hop{0}(u))\n", 14));
  EXPECT_EQ(chance_of_first_measure(rules.program()), mpq_class(1, 2));
}

TEST(Limits, OnState) {
  const std::string rules =
      "play 100000 turns\nkind Unit\nmeasure m of Unit = turn each turn\nroom for ";
  EXPECT_EQ(messages_for(rules + "19 more Unit"), "");
  EXPECT_THAT(messages_for(rules + "21 more Unit"), HasSubstr("values to keep track of"));
}

}  // namespace
}  // namespace muster::testing
