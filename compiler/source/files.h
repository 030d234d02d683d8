#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/source/sources.h"

namespace muster {

/// Where rulesets and rosters come from. The host supplies it, and the compiler knows no other way
/// to a file.
class Files {
 public:
  enum class Sort : uint8_t { Missing, File, Folder, Other };

  virtual ~Files() = default;
  /// The same for every spelling of one file's path, and for every link to it.
  virtual std::string identity_of(const std::string& path) const = 0;
  virtual Sort sort_of(const std::string& path) const = 0;
  /// Throws `Mistake` at the span, if it cannot be read.
  virtual std::string read(const std::string& path, Span asked_at) const = 0;
  /// The names of what is in it.
  virtual std::vector<std::string> list(const std::string& folder) const = 0;

  /// Whether the path is the folder or lies in it, once links are followed.
  bool is_under(const std::string& path, const std::string& folder) const;
};

/// Files that are only texts. Relative paths start from the root.
class MemoryFiles final : public Files {
 public:
  /// It takes paths and their texts.
  explicit MemoryFiles(const std::map<std::string, std::string>& texts = {});

  std::string identity_of(const std::string& path) const override;
  Sort sort_of(const std::string& path) const override;
  std::string read(const std::string& path, Span asked_at) const override;
  std::vector<std::string> list(const std::string& folder) const override;

 private:
  std::map<std::string, std::string> texts_;
};

}  // namespace muster
