#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/c/boundary.h"
#include "native/disk.h"

namespace muster::api {

/// What a host supplies by its text or its loader. Only the search path is read from the disk.
class HostFiles final : public Files {
 public:
  /// The loader can be null.
  HostFiles(std::vector<std::string> search_path, muster_loader loader, void* user)
      : search_path_(std::move(search_path)), loader_(loader), user_(user) {}

  void provide(const std::string& path, std::string text) {
    texts_[identity_of(path)] = std::move(text);
  }

  std::string identity_of(const std::string& path) const override {
    return disk_.identity_of(path);
  }
  Sort sort_of(const std::string& path) const override;
  std::string read(const std::string& path, Span asked_at) const override;
  std::vector<std::string> list(const std::string& folder) const override;

 private:
  bool is_on_search_path(const std::string& path) const;
  /// Asks the loader the first time.
  const std::optional<std::string>& supplied(const std::string& path) const;

  native::Disk disk_;
  std::vector<std::string> search_path_;
  muster_loader loader_;
  void* user_;
  /// By identity.
  mutable std::map<std::string, std::optional<std::string>> texts_;
};

}  // namespace muster::api
