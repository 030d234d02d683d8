#pragma once

#include <string>

#include "compiler/compose/request.h"
#include "services/rules/platform.h"

namespace muster {

struct FormattedRules {
  /// Of the file that the request's name led to.
  std::string path;
  std::string text;
  bool has_changed = false;
};

/// Throws `Unsound`, since a slip can change what the lines around it mean.
FormattedRules format_rules(const Platform& platform, const Request& request);

}  // namespace muster
