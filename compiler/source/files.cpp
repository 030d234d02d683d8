#include "compiler/source/files.h"

#include <filesystem>
#include <set>

#include "compiler/source/diagnostics.h"

namespace muster {

namespace fs = std::filesystem;

bool Files::is_under(const std::string& path, const std::string& folder) const {
  const fs::path inside = fs::path(identity_of(path)).lexically_relative(identity_of(folder));
  return !inside.empty() && *inside.begin() != "..";
}

MemoryFiles::MemoryFiles(const std::map<std::string, std::string>& texts) {
  for (const auto& [path, text] : texts) texts_[identity_of(path)] = text;
}

std::string MemoryFiles::identity_of(const std::string& path) const {
  return (fs::path("/") / path).lexically_normal().string();
}

Files::Sort MemoryFiles::sort_of(const std::string& path) const {
  if (texts_.contains(identity_of(path))) return Sort::File;
  return list(path).empty() ? Sort::Missing : Sort::Folder;
}

std::string MemoryFiles::read(const std::string& path, Span asked_at) const {
  const auto found = texts_.find(identity_of(path));
  if (found != texts_.end()) return found->second;
  throw Mistake(Code::MissingFile, asked_at, "'{}' is not among the files that were supplied.",
                path);
}

std::vector<std::string> MemoryFiles::list(const std::string& folder) const {
  const std::string start = identity_of(folder + "/");
  std::set<std::string> names;
  for (auto file = texts_.lower_bound(start);
       file != texts_.end() && file->first.starts_with(start); ++file) {
    const std::string rest = file->first.substr(start.size());
    names.insert(rest.substr(0, rest.find('/')));
  }
  return {names.begin(), names.end()};
}

}  // namespace muster
