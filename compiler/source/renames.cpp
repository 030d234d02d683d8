#include "compiler/source/renames.h"

#include <algorithm>

namespace muster {

std::string renamed(const Renames& renames, std::string text) {
  if (renames.empty()) return text;
  std::string result;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(" ,.", start), text.size());
    const std::string word = text.substr(start, end - start);
    const auto found = renames.find(word);
    result += (found == renames.end() ? word : found->second) + text.substr(end, 1);
    start = end + 1;
  }
  return result;
}

}  // namespace muster
