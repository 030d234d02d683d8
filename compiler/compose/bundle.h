#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace muster {

/// All that a compilation has read, from which it can be repeated with no files at all.
struct Bundle {
  struct File {
    std::string path;
    std::string text;
  };

  /// In the order in which they were first read.
  std::vector<File> files;
  /// For a folder and the name of a ruleset that was looked for from it, the path that was found.
  std::map<std::pair<std::string, std::string>, std::string> found;
};

}  // namespace muster
