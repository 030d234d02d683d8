#include "native/disk.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"

namespace muster::native {

namespace fs = std::filesystem;

std::string Disk::identity_of(const std::string& path) const {
  std::error_code error;
  const fs::path whole = fs::absolute(path.empty() ? "." : path, error);
  const fs::path resolved = fs::weakly_canonical(whole, error);
  return (error ? whole.lexically_normal() : resolved).string();
}

Files::Sort Disk::sort_of(const std::string& path) const {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) return Sort::File;
  if (fs::is_directory(status)) return Sort::Folder;
  return fs::exists(status) ? Sort::Other : Sort::Missing;
}

std::string Disk::read(const std::string& path, Span asked_at) const {
  return read_from_disk(path, limits::kTextBytes, asked_at);
}

std::vector<std::string> Disk::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
    names.push_back(entry.path().filename().string());
  return names;
}

std::string read_from_disk(const std::string& path, size_t most, Span asked_at) {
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
    throw Mistake(Code::Limit, asked_at, "'{}' is larger than {} MB.", path, most >> 20U);
  }
  if (!file.eof()) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' cannot be read: {}.", path,
                  std::generic_category().message(errno));
  }
  return text;
}

}  // namespace muster::native
