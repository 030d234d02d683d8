#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "services/rules/platform.h"

namespace muster {

struct CheckedRules {
  struct File {
    std::string path;
    Compilation compilation;
  };

  std::vector<File> files;
  std::shared_ptr<const Sources> sources;
  /// All that was read.
  Bundle bundle;

  bool are_sound() const;
  /// What each sound ruleset is and rests on. Its diagnostics are left out.
  std::string as_text(bool lists_changes) const;
  std::string as_json() const;
};

/// Compiles each of the rulesets with the request's changes.
CheckedRules check_rules(const Platform& platform, const std::vector<std::string>& paths,
                         Request request);

}  // namespace muster
