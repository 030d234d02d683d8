// The parser's own lookahead against ANTLR's prediction, which it stands in for.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <typeinfo>

#include "compiler/syntax/parse_run.h"
#include "tests/support/random_rules.h"
#include "tests/support/rules.h"

namespace muster::syntax {
namespace {

/// Each rule and alternative, with the tokens that it covers.
std::string shape_of(antlr4::tree::ParseTree& node) {
  std::string shape =
      fmt::format("({} {}", typeid(node).name(), node.getSourceInterval().toString());
  for (antlr4::tree::ParseTree* child : node.children) shape += shape_of(*child);
  return shape + ")";
}

/// Gives nothing if the tokens do not parse.
std::optional<std::string> parsed(const Tokens& tokens, Prediction prediction) {
  const ParseRun run(tokens, Goal::Declaration, prediction);
  return run.tree() == nullptr ? std::nullopt : std::optional(shape_of(*run.tree()));
}

std::string spelt(const Sources& sources, const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens) text.append(sources.text(token.span)).append(" ");
  return text;
}

std::vector<Tokens> declarations_of_the_project(Sources& sources) {
  std::vector<std::string> texts;
  for (const char* folder : {"rulesets", "examples", "tests/language"}) {
    for (const std::string& path : testing::files_under(folder, ".rules"))
      texts.push_back(testing::read_file(testing::project_root() / path));
  }
  for (uint32_t seed = 0; seed < 20; ++seed) texts.push_back(testing::random_rules(seed));
  std::vector<Tokens> all;
  for (const std::string& text : texts) {
    std::ranges::copy(tokenise(sources, sources.add("", text)).declarations,
                      std::back_inserter(all));
  }
  return all;
}

GTEST_TEST(ShortLookahead, GivesTheTreesOfStockPrediction) {
  Sources sources;
  const std::vector<Tokens> all = declarations_of_the_project(sources);
  ASSERT_GT(all.size(), 1000U);
  for (const Tokens& tokens : all) {
    const auto expected = parsed(tokens, Prediction::AntlrAlone);
    ASSERT_TRUE(expected) << spelt(sources, tokens);
    EXPECT_TRUE(parsed(tokens, Prediction::ShortLookahead) == expected) << spelt(sources, tokens);
  }
}

// The parser is never given unmatched brackets, so these are left where they are.
bool is_bracket(const Token& token) {
  return token.type >= P::OPEN_BRACE && token.type <= P::CLOSE_BRACKET;
}

GTEST_TEST(ShortLookahead, TakesAndRefusesWhatStockPredictionDoes) {
  Sources sources;
  std::vector<Tokens> all = declarations_of_the_project(sources);
  std::erase_if(all, [](const Tokens& tokens) { return tokens.size() > 60; });
  std::mt19937 random(1863);
  int taken = 0;
  int refused = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    Tokens tokens = all[random() % all.size()];
    const Tokens& donor = all[random() % all.size()];
    const Token other = donor[random() % donor.size()];
    const auto place = tokens.begin() + static_cast<ptrdiff_t>(random() % tokens.size());
    if (is_bracket(*place) || is_bracket(other)) continue;
    if (trial % 3 == 0) *place = other;
    if (trial % 3 == 1) tokens.insert(place, other);
    if (trial % 3 == 2) tokens.erase(place);
    const auto expected = parsed(tokens, Prediction::AntlrAlone);
    EXPECT_TRUE(parsed(tokens, Prediction::ShortLookahead) == expected) << spelt(sources, tokens);
    ++(expected ? taken : refused);
  }
  EXPECT_GT(taken, 300);
  EXPECT_GT(refused, 300);
}

}  // namespace

}  // namespace muster::syntax
