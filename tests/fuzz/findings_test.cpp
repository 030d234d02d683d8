// Each file in findings/TARGET once broke that target.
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
  for (const std::string& path : testing::files_under("tests/fuzz/findings", ".txt")) {
    if (std::filesystem::path(path).parent_path().filename() != GetParam().name) continue;
    EXPECT_NO_THROW(GetParam().run(testing::read_file(testing::project_root() / path))) << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Fuzzing, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace muster::fuzzing
