// A block of the manual that is marked `rules` has to compile and pass its own tests. One that
// starts with "# continued" is added to the block before it.
#include <gtest/gtest.h>

#include "tests/support/command.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

std::vector<std::string> all_pages() {
  std::vector<std::string> pages = files_under("docs", ".md");
  pages.emplace_back("README.md");
  return pages;
}

/// Each stretch of the text that lies between the two marks.
std::vector<std::string> between(const std::string& text, const std::string& open,
                                 const std::string& close) {
  std::vector<std::string> found;
  for (size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

TEST(Docs, HaveExamplesThatWork) {
  size_t examples = 0;
  for (const std::string& page : all_pages()) {
    std::string rules;
    for (const std::string& block :
         between(read_file(project_root() / page), "```rules\n", "```")) {
      if (!block.starts_with("# continued")) rules.clear();
      rules += block;
      const Scratch folder;
      const Finished finished =
          run_muster({block.find("test \"") == std::string::npos ? "check" : "test",
                      folder.write("example.rules", rules)});
      EXPECT_EQ(finished.status, 0) << page << "\n" << finished.out;
      EXPECT_EQ(finished.err, "") << page;
      ++examples;
    }
  }
  EXPECT_GT(examples, 10U);
}

TEST(Docs, HaveLinksThatLeadSomewhere) {
  for (const std::string& page : all_pages()) {
    for (const std::string& link : between(read_file(project_root() / page), "](", ")")) {
      EXPECT_TRUE(std::filesystem::exists((project_root() / page).parent_path() /
                                          link.substr(0, link.find('#'))))
          << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace muster::testing
