#include <gmock/gmock.h>

#include "tests/support/command.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

TEST(New, WritesAScenarioThatRunsForEachShippedRuleset) {
  for (const std::string& path : files_under("rulesets", ".rules")) {
    const Scratch folder;
    const std::string system = path.substr(path.find('/') + 1);
    const Finished made =
        run_muster({"new", "--from", system, "--output", "my.rules"}, folder.path());
    EXPECT_EQ(made.status, 0) << system;
    EXPECT_EQ(made.err, "") << system;
    EXPECT_EQ(run_muster({"run", "my.rules"}, folder.path()).status, 0) << system;
  }
}

TEST(New, LeavesAFileThatIsThere) {
  const Scratch folder;
  const std::string path = folder.write("my.rules", "# a week's work");
  EXPECT_EQ(run_muster({"new", "--from", "epic/reserves", "--output", path}).status, 1);
  EXPECT_EQ(read_file(path), "# a week's work");
}

TEST(Fmt, AlignsByWidthAndKeepsComments) {
  const Scratch folder;
  const std::string path =
      folder.write("a.rules",
                   "kind Unit {\nsize: number # men\n}\nroster Unit\n|name|size|\n# the "
                   "best\n|兵力|1|\n| Guards  |20|\n");
  EXPECT_EQ(run_muster({"fmt", "--check", path}).status, 1);
  EXPECT_EQ(run_muster({"fmt", path}).status, 0);
  EXPECT_EQ(
      read_file(path),
      "kind Unit {\n  size: number  # men\n}\nroster Unit\n  | name   | size |\n  # the best\n"
      "  | 兵力   | 1    |\n  | Guards | 20   |\n");
}

TEST(Fmt, ChangesNoMeaningAndHasNothingToDoTheSecondTime) {
  for (const std::string& original : files_under("tests/language", ".rules")) {
    std::string untidy = read_file(project_root() / original);
    for (size_t at = 0; (at = untidy.find("\n  ", at)) != std::string::npos;)
      untidy.erase(at + 1, 1);
    const Scratch folder;
    const std::string path = folder.write("a.rules", untidy);
    const std::string before = run_muster({"ir", path}).out;
    EXPECT_THAT(run_muster({"fmt", path}).out, HasSubstr("formatted")) << original;
    EXPECT_EQ(run_muster({"ir", path}).out, before) << original;
    EXPECT_EQ(run_muster({"fmt", "--check", path}).status, 0) << original;
  }
}

TEST(Fmt, LeavesAFileWithErrors) {
  const Scratch folder;
  const std::string text = "rule r {\n      oops = 1\n}\n";
  const std::string path = folder.write("a.rules", text);
  EXPECT_EQ(run_muster({"fmt", path}).status, 1);
  EXPECT_EQ(read_file(path), text);
}

}  // namespace
}  // namespace muster::testing
