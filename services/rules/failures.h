#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/source/diagnostics.h"

namespace muster {

/// Messages, with the texts that they point into. A job may have compiled rules that its caller
/// never saw.
struct Remarks {
  std::shared_ptr<const Sources> sources;
  std::vector<Diagnostic> diagnostics;
};

/// Why a job cannot be done. Unless it is one of those below, the fault is in what was asked.
class JobFailure : public std::exception {
 public:
  JobFailure(std::shared_ptr<const Sources> texts, std::vector<Diagnostic> why)
      : sources(std::move(texts)), reasons(std::move(why)) {}
  const char* what() const noexcept override { return reasons.front().message.c_str(); }

  std::shared_ptr<const Sources> sources;
  std::vector<Diagnostic> reasons;
};

/// The rules have errors.
class Unsound : public JobFailure {
 public:
  using JobFailure::JobFailure;
};

/// The rules have stopped a game, or would stop some.
class Stopped : public JobFailure {
 public:
  Stopped(std::shared_ptr<const Sources> texts, std::vector<Diagnostic> why,
          int32_t hearers = ir::kUmpireOnly)
      : JobFailure(std::move(texts), std::move(why)), audience(hearers) {}

  /// Who may hear the reasons, in a game that has players.
  int32_t audience;
};

}  // namespace muster
