#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/library.h"
#include "compiler/compose/request.h"
#include "compiler/compose/ruleset.h"
#include "compiler/outline/outline.h"
#include "compiler/outline/premise.h"
#include "compiler/outline/symbols.h"
#include "compiler/source/references.h"
#include "runtime/ir/program.h"

namespace muster {

struct Compilation {
  /// There is one unless a diagnostic is an error.
  std::optional<ir::Program> program;
  std::vector<Diagnostic> diagnostics;
  /// Why no game can be played, if the ruleset is a system that needs a scenario.
  std::optional<Diagnostic> unplayable;

  /// The text of the request's condition.
  Span given;
  /// It is complete only if there is a program.
  Outline outline;
  std::vector<Premise> premises;
  std::vector<Briefing> briefings;
  std::vector<Change> changes;
  /// What the request's settings have made of roster fields, decks and cells.
  std::vector<Adjustment> adjustments;
  std::vector<syntax::Test> tests;
  std::vector<std::string> policies;
  /// Those that are in force once every mod has been applied, even if there are errors.
  std::vector<Symbol> symbols;
  /// Only if the request asks for them, and as far as checking got.
  References references;
  /// Where each rule, action, definition and assumption is, with what it is called, such as "rule
  /// mud".
  std::vector<std::pair<Span, std::string>> rules;
};

/// Spans in the result point into the library's sources.
Compilation compile(const Request& request, Library& library);

}  // namespace muster
