#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/batch/look_ahead.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// All that looking ahead needs and that no position changes. It is kept with the rules. Any number
/// of threads can use it at once.
class Outlook {
 public:
  /// What a side does not know.
  struct Secrets {
    /// For each variable and slot.
    std::vector<std::vector<bool>> hidden;
    /// For each measure and subject, 1 if it can rest on any of those.
    std::vector<std::vector<int32_t>> withheld;
  };

  /// The program and the outline have to outlive it.
  Outlook(const ir::Program& program, const Outline& outline, const Accelerators& accelerators);

  LookAhead& batches() { return batches_; }
  /// With no side they are the umpire's, who has none.
  const Secrets& secrets_from(std::optional<int32_t> side);

  /// The rules with further events, facts, policies or a condition, which may not be sound. The
  /// last few of those are kept.
  static SharedRules assuming(const SharedRules& rules, const Request& more);

 private:
  const ir::Program* program_;
  const Outline* outline_;
  LookAhead batches_;

  std::mutex making_;
  std::map<std::optional<int32_t>, Secrets> secrets_;
  std::deque<std::pair<Request, SharedRules>> variants_;
};

}  // namespace muster
