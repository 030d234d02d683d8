// Each file in findings/TARGET once broke that target, or would if one of its guards were lost.
// It has to be accepted, unless its name starts with "refused".
#include <gmock/gmock.h>

#include "tests/fuzz/targets.h"
#include "tests/support/rules.h"

namespace muster::fuzzing {
namespace {

class Fuzzing : public ::testing::TestWithParam<Target> {};

TEST_P(Fuzzing, StartsFromInputsThatAreAcceptedAndRefusesRubbish) {
  const std::vector<std::string> seeds = GetParam().seeds();
  EXPECT_GT(std::ranges::count_if(seeds, GetParam().run), std::ssize(seeds) / 5);
  EXPECT_FALSE(GetParam().run("{ ] \xff\n( ,,"));
}

TEST_P(Fuzzing, FindsNothingThatItHasFoundBefore) {
  const std::vector<std::string> paths =
      testing::files_under("tests/fuzz/findings/" + std::string(GetParam().name), ".txt");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    const bool is_bad = std::filesystem::path(path).filename().string().starts_with("refused");
    EXPECT_EQ(GetParam().run(testing::read_file(testing::project_root() / path)), !is_bad) << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Fuzzing, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace muster::fuzzing
