#include "compiler/source/limits.h"

#include <gmock/gmock.h>

#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t done = 0; done < times; ++done) all += text;
  return all;
}

std::string messages_for(const std::string& text) { return Rules::from_text(text).messages(); }

std::string bracketed(size_t depth) {
  return "measure m = " + repeated("(", depth) + "1" + repeated(")", depth);
}

/// Definitions that each use the last one `uses` times.
std::string chain_of_definitions(int length, size_t uses) {
  std::string text = "define d_0 = turn\n";
  for (int at = 1; at <= length; ++at) {
    text +=
        fmt::format("define d_{} = max(0{})\n", at, repeated(fmt::format(", d_{}", at - 1), uses));
  }
  return text;
}

TEST(Limits, OnBrackets) {
  EXPECT_EQ(messages_for(bracketed(limits::kBracketDepth)), "");
  EXPECT_THAT(messages_for(bracketed(limits::kBracketDepth + 1)), HasSubstr("nested more than"));
  EXPECT_THAT(messages_for(bracketed(100'000)), HasSubstr("nested more than"));
}

TEST(Limits, OnChainsOfOperators) {
  EXPECT_EQ(messages_for("measure m = 1" + repeated(" + 1", 240)), "");
  EXPECT_THAT(messages_for("measure m = 1" + repeated(" + 1", 100'000)), HasSubstr("Split it up"));
  EXPECT_THAT(messages_for("measure m = " + repeated("not ", 100'000) + "yes"),
              HasSubstr("Split it up"));
}

TEST(Limits, OnTurnsAndDice) {
  EXPECT_EQ(messages_for("play 100000 turns\nrule r { let x = 100d6 }"), "");
  EXPECT_THAT(messages_for("play 100001 turns"), HasSubstr("from 1 to 100000"));
  EXPECT_THAT(messages_for("rule r { let x = 101d6 }"), HasSubstr("from 1 to 100 dice"));
}

TEST(Limits, OnDefinitionsThatNestOrMultiply) {
  EXPECT_EQ(messages_for(chain_of_definitions(50, 1)), "");
  EXPECT_THAT(messages_for(chain_of_definitions(210, 1)), HasSubstr("nested more than"));
  EXPECT_THAT(messages_for(chain_of_definitions(40, 2)), HasSubstr("the rules come to more than"));
}

TEST(Limits, OnState) {
  const std::string rules =
      "play 100000 turns\nkind Unit\nmeasure m of Unit = turn each turn\nroom for ";
  EXPECT_EQ(messages_for(rules + "19 more Unit"), "");
  EXPECT_THAT(messages_for(rules + "21 more Unit"), HasSubstr("values to keep track of"));
}

}  // namespace
}  // namespace muster::testing
