// The forms of input that `muster eval` takes, and those that it writes.
#include "services/queries/row_answers.h"

#include <gmock/gmock.h>

#include "tests/support/compiled.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;
using namespace std::string_literals;

/// It arrives a byte at a time, which is the hardest way to take it.
std::string answers_to(const std::string& query, const std::string& input,
                       OutputFormat format = OutputFormat::AsText) {
  static const SharedRules rules = compiled_text(R"(
define double(points: number) = 2 * points
define reach(top_speed: cm) = 2 * top_speed
define bonus(elite: yes or no) = if elite then 1 else 0)");
  RowAnswers answers(rules, {.query = query, .input_name = "rows", .format = format});
  std::string text;
  for (const char& byte : input) text += answers.take({&byte, 1}).text;
  return text + answers.take("").text;
}

TEST(Rows, AreWrittenWithTheSeparatorThatTheyHad) {
  EXPECT_EQ(answers_to("reach", "name;top_speed\nA, B;2,25\n"),
            "name;top_speed;reach;problem\nA, B;2,25;4,5;\n");
  EXPECT_EQ(answers_to("reach", "name\ttop_speed\nA\t2.25\n"),
            "name\ttop_speed\treach\tproblem\nA\t2.25\t4.5\t\n");
  EXPECT_EQ(answers_to("double", "sep=;\npoints\n-1\n"), "sep=;\npoints;double;problem\n-1;-2;\n");
  EXPECT_EQ(answers_to("reach", "name;top_speed\nA;2,25\n", OutputFormat::AsCsv),
            "name,top_speed,reach,problem\nA,\"2,25\",4.5,\n");
}

TEST(Rows, OfMarkdownAreAnsweredInMarkdown) {
  const std::string table =
      "| Name | Points | double | problem |\n| --- | --- | --- | --- |\n| *A* \\| B | **2** | 4 |  "
      "|\n";
  EXPECT_EQ(answers_to("double", "Name | Points\n:-: | -\n*A* \\| B | **2**\n"), table);
  EXPECT_EQ(
      answers_to("double",
                 "# Army\n\n| | |\n|-|-|\n| **Name** | **Points** |\n| *A* \\| B | **2** |\n"),
      table);
  EXPECT_THAT(answers_to("double", "| points |\n| <b> |\n"), HasSubstr("not '\\<b>'"));
}

TEST(Rows, TakeHeadingsAndValuesAsARosterDoes) {
  EXPECT_EQ(answers_to("reach", "My army\n\nTop Speed\n2 CM\n"),
            "Top Speed,reach,problem\n2 CM,4,\n");
  EXPECT_EQ(answers_to("bonus", "Elite?\nTrue\nfalse\n"),
            "Elite?,bonus,problem\nTrue,1,\nfalse,0,\n");
  EXPECT_EQ(answers_to("double", "Points,points\n1,5+\n"),
            "Points,points,double,problem\n1,5+,10,\n");
}

TEST(Rows, ThatAreEmptyKeepTheirPlace) {
  const std::string missing = "'points' is missing. It has to be a number.\n";
  EXPECT_EQ(answers_to("double", "name,points\nA,1\n,\n\nC,3\n"),
            "name,points,double,problem\nA,1,2,\n,,," + missing + "C,3,6,\n");
  EXPECT_EQ(answers_to("double", "name,points\nA,1\n,\n,\n"),
            "name,points,double,problem\nA,1,2,\n");
  EXPECT_EQ(answers_to("double", "points\n\"\"\n\n3\n\n"),
            "points,double,problem\n,," + missing + ",," + missing + "3,6,\n");
}

TEST(Rows, WithDecimalCommasRefuseWhatMayBeThousands) {
  EXPECT_THAT(answers_to("double", "name;points\nA;2.000\n"),
              HasSubstr("A;2.000;;In '2.000', the point could part thousands"));
  EXPECT_THAT(answers_to("reach", "name;top_speed\nA;1,500\n"),
              HasSubstr("A;1,500;;In '1,500', the comma could part thousands"));
}

TEST(Rows, ComeInTheEncodingsOfARoster) {
  EXPECT_THAT(answers_to("double", "name,points\n\x84Gro\xdf\x93,1\n"),
              HasSubstr("\n„Groß“,1,2,\n"));
  std::string wide = "\xFF\xFE";
  for (const char16_t unit : u"name\tpoints\r\né🎲\t1\r\n"s)
    wide += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
  EXPECT_EQ(answers_to("double", wide), "name\tpoints\tdouble\tproblem\né🎲\t1\t2\t\n");
}

TEST(Rows, InAnotherFormatHaveItNamed) {
  const auto refusal = [](const std::string& input) {
    return complaint<Mistake>([&] { answers_to("double", input); });
  };
  EXPECT_THAT(refusal("[\n {\"points\": 1}\n]\n"), HasSubstr("Write it as JSON Lines"));
  EXPECT_THAT(refusal("<?xml version=\"1.0\"?>\n<rows/>\n"), HasSubstr("'rows' is XML"));
  EXPECT_THAT(refusal("PK\x03\x04\0\0"s), HasSubstr("'rows' is a workbook"));
  EXPECT_THAT(refusal("cost\n1\n"), HasSubstr("There is no column 'points'"));
}

}  // namespace
}  // namespace muster::testing
