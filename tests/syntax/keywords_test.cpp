#include <MusterLexer.h>
#include <gtest/gtest.h>

#include <regex>

#include "compiler/syntax/parser.h"
#include "compiler/syntax/tokens.h"
#include "tests/support/rules.h"

namespace muster::syntax {
namespace {

GTEST_TEST(Keywords, CanAllBeNamesUnlessTheyAreReserved) {
  ASSERT_GT(keywords().size(), 100U);
  for (const std::string& keyword : keywords()) {
    Sources sources;
    Diagnostics problems;
    parse_file(sources, sources.add("", "kind " + keyword), problems);
    EXPECT_EQ(problems.has_errors(), spellings().at(keyword) <= muster_grammar::MusterLexer::YES)
        << keyword;
  }
}

GTEST_TEST(Keywords, ThatTheEditorColoursAreThoseOfTheLexer) {
  const std::string grammar =
      testing::read_file(testing::project_root() / "editors/vscode/muster.tmLanguage.json");
  const std::regex alternative(R"([(|]([a-z]+)(?=[|)]))");
  int coloured = 0;
  for (std::sregex_iterator found(grammar.begin(), grammar.end(), alternative), end; found != end;
       ++found, ++coloured)
    EXPECT_TRUE(spellings().contains((*found)[1])) << (*found)[1];
  EXPECT_GT(coloured, 50);
}

}  // namespace

}  // namespace muster::syntax
