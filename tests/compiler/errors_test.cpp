// Runs the cases in tests/errors. A line of dashes starts a case. Under a faulty line comes
// "#  ^ words", with the caret in the column of the message, or "#< words" for the first column.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

struct Case {
  size_t first_line = 1;
  std::string text;
  std::vector<::testing::Matcher<std::string>> expected;
};

std::vector<Case> read_cases(const std::string& path) {
  std::vector<Case> cases(1);
  std::istringstream lines(read_file(project_root() / path));
  size_t in_file = 0;
  size_t in_case = 0;
  size_t faulty = 0;
  for (std::string line; std::getline(lines, line);) {
    ++in_file;
    if (line.starts_with("# ---")) {
      cases.push_back({in_file + 1});
      in_case = 0;
      continue;
    }
    cases.back().text += line + "\n";
    ++in_case;
    const size_t mark = line.starts_with('#') ? line.find_first_not_of("# ") : std::string::npos;
    if (mark == std::string::npos || (line[mark] != '^' && line[mark] != '<')) {
      faulty = in_case;
      continue;
    }
    const std::string position =
        fmt::format("test.rules:{}:{}: ", faulty, line[mark] == '<' ? 1 : mark + 1);
    cases.back().expected.push_back(::testing::AllOf(::testing::StartsWith(position),
                                                     ::testing::HasSubstr(line.substr(mark + 2))));
  }
  return cases;
}

class Errors : public ::testing::TestWithParam<std::string> {};

TEST_P(Errors, AreReportedWhereMarkedAndNowhereElse) {
  for (const Case& each : read_cases(GetParam())) {
    SCOPED_TRACE(fmt::format("{}:{}", GetParam(), each.first_line));
    ASSERT_FALSE(each.expected.empty());
    Rules rules = Rules::from_text(each.text);
    std::vector<std::string> found;
    for (const Diagnostic& diagnostic : rules.compilation().diagnostics) {
      found.push_back(fmt::format(
          "{}: {}", diagnostic.span.file < 0 ? "" : rules.sources().position(diagnostic.span),
          diagnostic.message));
    }
    EXPECT_TRUE(::testing::Matches(::testing::UnorderedElementsAreArray(each.expected))(found))
        << rules.messages();
  }
}

INSTANTIATE_TEST_SUITE_P(In, Errors, ::testing::ValuesIn(files_under("tests/errors", ".txt")),
                         [](const auto& each) { return test_name(each.param); });

TEST(Message, ShowsTheLineWithACaretThatAllowsForWideCharacters) {
  EXPECT_EQ(Rules::from_text("track 兵力 = 1\nmeasure 兵 = 兵力 + 3cm\n").messages(),
            "test.rules:2:13: error: This mixes a number with a distance in cm. Give the number "
            "its unit. [wrong-type]\n"
            "  measure 兵 = 兵力 + 3cm\n"
            "               ^~~~~~~~~~\n");
}

TEST(Message, ExplainsASlipAtTheEndOfALongRuleOrRoster) {
  const std::string lines = numbered("if turn > {0} {{\nn = max(n - d6, 0)\nn += {1}\n}}\n", 500);
  EXPECT_THAT(
      Rules::from_text("rule r {\n" + lines + "revael n\n}").messages(),
      ::testing::HasSubstr(":2002:1: error: 'revael' means nothing here. Did you mean 'reveal'?"));
  EXPECT_THAT(
      Rules::from_text("roster U\n" + numbered("|u{}|\n", 40'000) + "and so on").messages(),
      ::testing::HasSubstr(":40002:1: error: This should be rows that start with '|' or the end"));
}

TEST(Message, OnASlipIsPlainWhereExplainingItWouldTakeTooLong) {
  const std::string branches = numbered("if turn is {0} {{\nn = max(n - d6, {1})\n}} else ", 500);
  EXPECT_THAT(Rules::from_text("rule r {\n" + branches + "{\nend game\n}\n}").messages(),
              ::testing::HasSubstr(":1003:5: error: This line cannot be read beyond here."));
}

TEST(Message, ShowsNoControlCharacters) {
  const std::string messages = Rules::from_text("measure m = oops # \x1b[31m caf\xe9\n").messages();
  EXPECT_THAT(messages, ::testing::HasSubstr("caf\u00E9"));
  EXPECT_THAT(messages, ::testing::Not(::testing::ContainsRegex("\x1b")));
}

TEST(Message, CountsLinesThatEndInAnyWayAfterAByteOrderMark) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(
        Rules::from_text(fmt::format("\uFEFFplay 1 turn{0}{0}measure m = oops{0}", end)).messages(),
        ::testing::StartsWith("test.rules:3:13: "));
  }
}

TEST(Message, ComesInPlaceOfACrashWhereverAFileIsCutShort) {
  const std::string whole = read_file(project_root() / "examples/mechanisms/undone_arrival.rules");
  for (size_t length = 0; length < whole.size(); length += 7) {
    const Rules rules = Rules::from_text(whole.substr(0, length));
    EXPECT_TRUE(rules.compilation().program || rules.messages().starts_with("test.rules:"))
        << length;
  }
}

}  // namespace
}  // namespace muster::testing
