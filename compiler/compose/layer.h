#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/compose/file_access.h"
#include "compiler/source/diagnostics.h"

namespace muster {

/// One source of declarations: a file, the command line or a test.
struct Layer {
  std::string title;
  FileAccess access;
  bool is_mod = false;
  /// The command line and tests have the last word, and need not say `change` to have it.
  bool is_final = false;
  /// The layers that it builds on or follows, whose changes it may override.
  std::set<const Layer*> below;

  bool may_override(const Layer* other) const {
    return is_final || other == this || below.contains(other);
  }
};

/// Who has changed what, so that two layers that know nothing of each other cannot silently
/// overrule one another.
class Claims {
 public:
  /// Records a change to a thing, or to the part of it that `path` leads to. Throws `Mistake`.
  void claim(const Layer& layer, Span span, const std::string& thing,
             const std::vector<std::string>& path = {});
  /// Counts the lines, cells or claims that a change looks through. Throws `Abandoned`.
  void note_search(size_t steps, Span span);

 private:
  struct Claim {
    const Layer* layer;
    Span span;
    std::vector<std::string> path;
  };

  std::map<std::string, std::vector<Claim>> claims_;
  size_t steps_ = 0;
};

}  // namespace muster
