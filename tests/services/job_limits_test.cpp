// The limits in docs/limits.md that a job keeps, and not the compiler.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "services/analysis/sweep.h"
#include "services/formats/json.h"
#include "services/queries/row_answers.h"
#include "tests/support/command.h"
#include "tests/support/compiled.h"
#include "tests/support/hostile.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

TEST(JobLimits, OnARowDoNotDependOnHowItArrives) {
  const SharedRules rules = compiled_text("define double(points: number) = 2 * points");
  const auto answer = [&](size_t bytes, size_t at_once) {
    const std::string input = "name,points\r\n" + std::string(bytes - 2, 'n') + ",4\r\n";
    RowAnswers answers(rules, {.query = "double", .input_name = "rows"});
    std::string text;
    for (size_t at = 0; at < input.size(); at += at_once) {
      text += answers.take(std::string_view(input).substr(at, at_once)).text;
    }
    return text + answers.take("").text;
  };
  constexpr size_t kLongest = size_t{2} << 20U;
  for (const size_t at_once : {size_t{1} << 16U, kLongest + 14, 2 * kLongest}) {
    EXPECT_TRUE(answer(kLongest, at_once).find("n,4,8,") != std::string::npos);
    EXPECT_ANY_THROW(answer(kLongest + 1, at_once));
  }
}

TEST(JobLimits, OnASweep) {
  const SharedRules rules =
      compiled_text("play 1 turns\nsetting a = 1\nsetting b = 1\nmeasure m = a + b");
  const auto start = [&](const std::vector<std::string>& ranges) {
    return sweep_rules(rules, ranges, SolverOptions{}, [](uint64_t, uint64_t) { return false; });
  };
  EXPECT_TRUE(start({"a=1..100", "b=1..100"}).was_stopped);
  EXPECT_THROW(start({"a=1..73", "b=1..137"}), JobFailure);
  EXPECT_THROW(start({"a=1..10001"}), JobFailure);
}

TEST(JobLimits, OnStoredJson) {
  const auto read = [](const std::string& text) {
    Sources sources;
    parse_json(sources, sources.add("", text), "a shard");
  };
  const auto nested = [](size_t depth) { return numbered("[", depth) + numbered("]", depth); };
  const auto keyed = [](size_t keys) {
    return "{" + numbered("\"k{}\":0,", keys - 1) + "\"last\":0}";
  };
  EXPECT_NO_THROW(read(nested(40)));
  EXPECT_THROW(read(nested(41)), Mistake);
  EXPECT_NO_THROW(read(keyed(4'000)));
  EXPECT_THROW(read(keyed(4'001)), Mistake);
}

TEST(JobLimits, OnTheSizeOfAStoredFile) {
  const Scratch scratch;
  const auto merging = [&](size_t bytes) {
    const std::string path = scratch.write("shard.json", "");
    std::filesystem::resize_file(path, bytes);
    return run_muster({"merge", path}).err.substr(0, 400);
  };
  EXPECT_THAT(merging((size_t{256} << 20U) + 1), HasSubstr("256 MB"));
  EXPECT_THAT(merging(size_t{256} << 20U), ::testing::Not(HasSubstr("256 MB")));
}

TEST(JobLimits, OnTheAccountOfAGame) {
  const Scratch scratch;
  const auto running = [&](size_t turns, const std::string& told) {
    const std::string text = fmt::format(
        "play {} turns\nrule r {{ repeat 100 times {{ tell everyone \"{}\" }} }}", turns, told);
    return run_muster({"run", scratch.write("long.rules", text)}).err;
  };
  const std::string values = numbered("{{turn}}", 100);
  const std::string letters(10'000, 'n');
  EXPECT_THAT(running(480, values), ::testing::Not(HasSubstr("too long")));
  EXPECT_THAT(running(501, values), HasSubstr("too long to keep"));
  EXPECT_THAT(running(130, letters), ::testing::Not(HasSubstr("too long")));
  EXPECT_THAT(running(135, letters), HasSubstr("too long to keep"));
}

}  // namespace
}  // namespace muster::testing
