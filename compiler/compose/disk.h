// The compiler's dealings with the file system.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/source/sources.h"

namespace muster {

/// The same for every spelling of one file's path, and for every link to it.
std::filesystem::path identity_of(const std::filesystem::path& path);

/// Whether the path is the folder or lies in it, once links are followed.
bool is_under(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Throws `Mistake` if the file cannot be read or has more bytes than `most`.
std::string read_from_disk(const std::filesystem::path& path, size_t most, Span asked_at);

/// Without their endings.
std::vector<std::string> rulesets_in(const std::filesystem::path& folder, bool with_subfolders);

}  // namespace muster
