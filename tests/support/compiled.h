#pragma once

#include <stdexcept>

#include "native/accelerators.h"
#include "native/disk.h"
#include "services/rules/compiled_rules.h"
#include "tests/support/rules.h"

namespace muster::testing {

/// Paths are taken from the project's root. It throws the first error.
inline SharedRules compiled(const Request& request, const FileTexts& files = {},
                            int32_t widest_vector = 16) {
  Library library(std::make_shared<native::Disk>(), {project_root(), project_root() / "rulesets"});
  for (const auto& [path, text] : files) library.provide(path, text);
  auto rules = std::make_shared<CompiledRules>(request, std::move(library),
                                               native::accelerators({widest_vector}));
  if (!rules->is_sound()) {
    throw std::runtime_error(render(rules->sources(), rules->compilation().diagnostics.front()));
  }
  return rules;
}

inline SharedRules compiled_text(const std::string& text) {
  return compiled({.ruleset = "test.rules"}, {{"test.rules", text}});
}

/// The message of what the work throws.
template <class Exception>
std::string complaint(const std::function<void()>& work) {
  try {
    work();
  } catch (const Exception& exception) {
    return exception.what();
  }
  return "(nothing was thrown)";
}

}  // namespace muster::testing
