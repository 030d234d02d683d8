#pragma once

#include <string>
#include <vector>

#include "compiler/source/files.h"

namespace muster::native {

class Disk final : public Files {
 public:
  std::string identity_of(const std::string& path) const override;
  Sort sort_of(const std::string& path) const override;
  std::string read(const std::string& path, Span asked_at) const override;
  std::vector<std::string> list(const std::string& folder) const override;
};

/// Throws `Mistake` if the file cannot be read or has more bytes than `most`.
std::string read_from_disk(const std::string& path, size_t most, Span asked_at);

}  // namespace muster::native
