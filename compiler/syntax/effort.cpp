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

bool ParsingEffort::afford(int64_t steps) {
  std::optional<int64_t>& left = steps_left();
  if (left) *left -= steps;
  return left.value_or(0) >= 0;
}

void ParsingEffort::spend(int64_t steps, Span span) {
  if (!afford(steps)) {
    throw Abandoned({Code::Limit, span,
                     "The rules are too long or too tangled to read beyond here. Brackets can show "
                     "what belongs together."});
  }
}

}  // namespace muster::syntax
