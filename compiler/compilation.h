#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/library.h"
#include "compiler/compose/request.h"
#include "compiler/compose/ruleset.h"
#include "compiler/outline.h"
#include "runtime/ir/program.h"

namespace muster {

/// Something that a result rests on, which the rules themselves leave open.
struct Premise {
  enum class Sort : uint8_t { Event, Fact, Policy, Reading };

  Sort sort;
  std::string name;
  std::string text;
  /// The option that changes it, if one does.
  std::string remedy;
  Span span;
};

struct Briefing {
  /// A side, or `ir::kEveryone`.
  int32_t audience;
  std::string text;
};

/// A declared name, for an editor.
struct Symbol {
  std::string name;
  /// Such as "table".
  std::string sort;
  /// The kind of a field or an entity, or the type of a word.
  std::string owner;
  Span span;
  Span whole;
};

std::vector<Symbol> symbols_of(const std::vector<syntax::Declaration>& declarations);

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
  std::vector<syntax::Test> tests;
  std::vector<std::string> policies;
  /// Those that are in force once every mod has been applied, even if there are errors.
  std::vector<Symbol> symbols;
  /// Where each rule, action, definition and assumption is, with what it is called, such as "rule
  /// mud".
  std::vector<std::pair<Span, std::string>> rules;
};

/// Spans in the result point into the library's sources.
Compilation compile(const Request& request, Library& library);

}  // namespace muster
