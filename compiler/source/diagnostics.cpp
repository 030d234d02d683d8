#include "compiler/source/diagnostics.h"

#include <algorithm>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

/// Bytes of a long line that are shown on either side of the caret.
constexpr size_t kExcerptReach = 120;

std::string render_one(const Sources& sources, Span span, std::string_view label,
                       const std::string& message) {
  if (span.file < 0) return fmt::format("muster: {}: {}\n", label, printable(message));
  const Sources::Location location = sources.locate(span);
  const size_t hidden = location.before.size() - std::min(location.before.size(), kExcerptReach);
  const std::string before = printable(location.before.substr(hidden));
  const std::string_view rest = location.line_text.substr(location.before.size(), kExcerptReach);
  const size_t marked = display_width(printable(rest.substr(0, span.end - span.begin)));
  return fmt::format("{}: {}: {}\n  {}{}\n  {}^{}\n", printable(sources.position(span)), label,
                     printable(message), before, printable(rest),
                     std::string(display_width(before), ' '),
                     std::string(std::max<size_t>(marked, 1) - 1, '~'));
}

Mistake too_many_problems() {
  return {Code::Limit, {}, "There are more problems than these. Put these right first."};
}

}  // namespace

Mistake Mistake::with_note(Span span, std::string message) && {
  diagnostic.notes.push_back({span, std::move(message)});
  return std::move(*this);
}

void Diagnostics::add(Diagnostic diagnostic) {
  errors_ += diagnostic.severity == Diagnostic::Severity::Error ? 1 : 0;
  if (is_full() || std::ranges::count(all_, diagnostic) > 0) return;
  all_.push_back(all_.size() == limits::kDiagnostics ? too_many_problems().diagnostic
                                                     : std::move(diagnostic));
}

bool Diagnostics::is_full() const { return all_.size() > limits::kDiagnostics; }

void Diagnostics::add(const Mistake& mistake) {
  if (!mistake.diagnostic.message.empty()) add(mistake.diagnostic);
}

void Diagnostics::warn(Code code, Span span, std::string message) {
  add({Diagnostic::Severity::Warning, code, span, std::move(message), {}});
}

void Diagnostics::add_failed_attempt(const Mistake& mistake) {
  add(mistake);
  if (++failed_attempts_ > limits::kFailedAttempts) throw Abandoned(too_many_problems());
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> sorted = all_;
  std::ranges::stable_sort(sorted, {}, [](const Diagnostic& diagnostic) {
    return std::tuple(static_cast<uint32_t>(diagnostic.span.file), diagnostic.span.begin,
                      diagnostic.message);
  });
  return sorted;
}

void demand_token_fits(Span token) {
  if (token.end - token.begin > limits::kTokenBytes) {
    throw Mistake(Code::Limit, token, "A name, a text or a cell can be at most {} bytes long.",
                  with_commas(limits::kTokenBytes));
  }
}

std::string render(const Sources& sources, const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Diagnostic::Severity::Error;
  std::string text =
      render_one(sources, diagnostic.span, is_error ? "error" : "warning",
                 fmt::format("{} [{}]", diagnostic.message, name_of(diagnostic.code)));
  for (const Diagnostic::Note& note : diagnostic.notes) {
    text += render_one(sources, note.span, "note", note.message);
  }
  return text;
}

}  // namespace muster
