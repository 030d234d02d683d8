#pragma once

#include <cstdint>

#include "compiler/lower/model/restore.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "runtime/ir/budget.h"

namespace muster {

/// What keeps lowering itself within its limits of time and stack. A browser's worker has only
/// about 1 KB of stack for each level, so work beside the recursion is kept out of its frames with
/// `noinline`.
class LoweringEffort {
 public:
  explicit LoweringEffort(size_t declarations)
      : declarations_(static_cast<int64_t>(declarations)) {}

  /// Counts one more level for as long as its result lives.
  [[nodiscard]] Restore<int32_t> nest() { return {nesting_, nesting_ + 1}; }
  /// Counts another, for as long as the last of those lives.
  void nest_further() { ++nesting_; }
  /// Pays for one value or statement, and throws `Mistake` if it is nested too deeply.
  void count_part(Span span) {
    if (nesting_ > limits::kNesting) {
      throw Mistake(Code::Limit, span,
                    "Values, actions and definitions are nested more than {} deep here.",
                    limits::kNesting);
    }
    budget.spend(1, span);
    // Several sorts of name are found by going through all the declarations.
    budget.spend_on_values(declarations_ / 4, span);
  }

  ir::Budget budget{limits::kParts};

 private:
  int64_t declarations_;
  int32_t nesting_ = 0;
};

}  // namespace muster
