#include "compiler/compose/disk.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "compiler/source/diagnostics.h"

namespace muster {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path.empty() ? "." : path, error);
  const fs::path resolved = fs::weakly_canonical(whole, error);
  return error ? whole.lexically_normal() : resolved;
}

bool is_under(const fs::path& path, const fs::path& folder) {
  const fs::path inside = identity_of(path).lexically_relative(identity_of(folder));
  return !inside.empty() && *inside.begin() != "..";
}

std::string read_from_disk(const fs::path& path, size_t most, Span asked_at) {
  std::error_code no_size;
  bool is_too_large = fs::file_size(path, no_size) > most && !no_size;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  // A pipe shows its size only as it is read.
  for (std::string block(size_t{1} << 16U, '\0'); file && !is_too_large;) {
    file.read(block.data(), std::ssize(block));
    is_too_large = text.size() + file.gcount() > most;
    if (!is_too_large) text.append(block, 0, file.gcount());
  }
  if (is_too_large) {
    throw Mistake(Code::Limit, asked_at, "'{}' is larger than {} MB.", path.string(), most >> 20U);
  }
  if (!file.eof()) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' cannot be read: {}.", path.string(),
                  std::generic_category().message(errno));
  }
  return text;
}

std::vector<std::string> rulesets_in(const fs::path& folder, bool with_subfolders) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    if (entry.path().extension() == ".rules") names.push_back(entry.path().stem().string());
    if (!with_subfolders || !entry.is_directory(error)) continue;
    for (const std::string& inner : rulesets_in(entry.path(), false)) {
      names.push_back((entry.path().filename() / inner).string());
    }
  }
  return names;
}

}  // namespace muster
