#include "compiler/syntax/effort.h"

#include <optional>

#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"

namespace muster::syntax {
namespace {

std::optional<int64_t>& steps_left() {
  thread_local std::optional<int64_t> left;
  return left;
}

}  // namespace

ParsingEffort::ParsingEffort() { steps_left() = limits::kParsingSteps; }

ParsingEffort::~ParsingEffort() { steps_left().reset(); }

void ParsingEffort::spend(int64_t steps, Span span) {
  std::optional<int64_t>& left = steps_left();
  if (!left) return;
  *left -= steps;
  if (*left < 0) {
    throw Abandoned({Code::Limit, span,
                     "The rules are too long or too tangled to read beyond here. Brackets can show "
                     "what belongs together."});
  }
}

}  // namespace muster::syntax
