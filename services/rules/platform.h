#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/compose/library.h"
#include "runtime/batch/accelerators.h"

namespace muster {

/// All that the services need of their host. Files in memory and no accelerators are enough for
/// every job.
struct Platform {
  std::shared_ptr<const Files> files;
  /// The folders in which rulesets are found by name.
  std::vector<std::string> search_path;
  Accelerators accelerators;

  Library library() const { return {files, search_path}; }
};

/// A long job calls this every few hundredths of a second, on the caller's thread, with how much is
/// done and how much there is. Returning false stops the job.
using Progress = std::function<bool(uint64_t done, uint64_t total)>;

}  // namespace muster
