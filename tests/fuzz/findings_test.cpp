// Each file in findings/TARGET once broke that target, or would if one of its guards were lost.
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
    EXPECT_NO_THROW(GetParam().run(testing::read_file(testing::project_root() / path))) << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Fuzzing, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace muster::fuzzing
