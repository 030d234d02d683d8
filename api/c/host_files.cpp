#include "api/c/host_files.h"

#include <algorithm>
#include <filesystem>

namespace muster::api {

bool HostFiles::is_on_search_path(const std::string& path) const {
  return std::ranges::any_of(search_path_, [&](const std::string& place) {
    const auto inside = std::filesystem::path(path).lexically_normal().lexically_relative(place);
    return !inside.empty() && *inside.begin() != "..";
  });
}

const std::optional<std::string>& HostFiles::supplied(const std::string& path) const {
  const auto [entry, is_new] = texts_.try_emplace(identity_of(path));
  if (is_new && loader_ != nullptr && !is_on_search_path(path)) {
    size_t size = 0;
    const char* text =
        loader_(user_, std::filesystem::path(path).lexically_normal().c_str(), &size);
    if (text != nullptr) entry->second.emplace(text, size);
  }
  return entry->second;
}

Files::Sort HostFiles::sort_of(const std::string& path) const {
  if (supplied(path)) return Sort::File;
  return is_on_search_path(path) ? disk_.sort_of(path) : Sort::Missing;
}

std::string HostFiles::read(const std::string& path, Span asked_at) const {
  if (const std::optional<std::string>& text = supplied(path)) return *text;
  return is_on_search_path(path) ? disk_.read(path, asked_at) : MemoryFiles().read(path, asked_at);
}

std::vector<std::string> HostFiles::list(const std::string& folder) const {
  return is_on_search_path(folder) ? disk_.list(folder) : std::vector<std::string>{};
}

}  // namespace muster::api
