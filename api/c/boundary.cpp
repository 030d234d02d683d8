#include "api/c/boundary.h"

#include <system_error>

#include "runtime/batch/accelerators.h"
#include "runtime/solver/odds.h"
#include "services/rules/compiled_rules.h"

struct muster_error : muster::api::Handle<0x4D754572> {
  muster_error(const muster::Sources& sources, const std::vector<muster::Diagnostic>& reasons)
      : diagnostics(sources, reasons) {}

  muster::api::DiagnosticList diagnostics;
};

namespace muster::api {

void demand(bool holds, const char* argument, const char* problem) {
  if (!holds) throw Misuse(fmt::format("'{}' {}.", argument, problem));
}

std::vector<std::string> list_of(const char* const* texts) {
  std::vector<std::string> list;
  for (; texts != nullptr && *texts != nullptr; texts = std::next(texts)) list.emplace_back(*texts);
  return list;
}

const char* const* Texts::keep_all(const std::vector<std::string>& texts) {
  std::vector<const char*>& list = lists_.emplace_back();
  for (const std::string& text : texts) list.push_back(keep(text));
  list.push_back(nullptr);
  return list.data();
}

void Texts::clear() {
  kept_.clear();
  lists_.clear();
}

void DiagnosticList::append(const Sources& sources, const std::vector<Diagnostic>& diagnostics) {
  const auto add = [&](muster_severity severity, Code code, Span span, const std::string& message) {
    muster_diagnostic& item = items.emplace_back(muster_diagnostic{severity, texts.keep(message)});
    item.code = texts.keep(std::string(name_of(code)));
    if (span.file < 0) return;
    const Sources::Location start = sources.locate(span);
    const Sources::Location end = sources.locate({span.file, span.end, span.end});
    item.file = texts.keep(std::string(start.name));
    item.line = start.line;
    item.column = start.column;
    item.end_line = end.line;
    item.end_column = end.column;
  };
  for (const Diagnostic& each : diagnostics) {
    add(each.severity == Diagnostic::Severity::Error ? MUSTER_ERROR : MUSTER_WARNING, each.code,
        each.span, each.message);
    for (const Diagnostic::Note& note : each.notes)
      add(MUSTER_NOTE, each.code, note.span, note.message);
    // A host has given these as fields, and not as options.
    const std::string text = render(sources, each);
    rendered += text.substr(text.starts_with("--given:") || text.starts_with("--ask:") ? 2 : 0);
  }
}

muster_status report_exception(const Sources* sources, muster_error** error) noexcept {
  const auto report = [&](muster_status status, const Sources* texts,
                          const std::vector<Diagnostic>& reasons) {
    const Sources none;
    if (error != nullptr)
      *error = std::make_unique<muster_error>(texts == nullptr ? none : *texts, reasons).release();
    return status;
  };
  const auto say = [&](muster_status status, const std::string& message) {
    return report(
        status, nullptr,
        {{.code = status == MUSTER_MISUSE ? Code::BadInput : Code::Fault, .message = message}});
  };
  try {
    try {
      throw;
    } catch (const Misuse& misuse) {
      return say(MUSTER_MISUSE, misuse.what());
    } catch (const Unsound& unsound) {
      return report(MUSTER_BAD_RULES, unsound.sources.get(), unsound.reasons);
    } catch (const Mistake& mistake) {
      return report(MUSTER_BAD_INPUT, sources, {mistake.diagnostic});
    } catch (const Stopped& stopped) {
      return report(MUSTER_FAULT, stopped.sources.get(), stopped.reasons);
    } catch (const JobFailure& failure) {
      return report(MUSTER_BAD_INPUT, failure.sources.get(), failure.reasons);
    } catch (const Cancelled&) {
      return say(MUSTER_CANCELLED, "The host cancelled this.");
    } catch (const NoJit& unavailable) {
      return say(MUSTER_NO_JIT, unavailable.what());
    } catch (const std::bad_alloc&) {
      return say(MUSTER_EXHAUSTED, "There is not enough memory.");
    } catch (const std::system_error& refused) {
      return say(MUSTER_EXHAUSTED, refused.what());
    } catch (const std::exception& bug) {
      return say(MUSTER_INTERNAL, fmt::format("This is a bug in Muster: {}", bug.what()));
    } catch (...) {
      return say(MUSTER_MISUSE, "A callback threw an exception.");
    }
  } catch (...) {
    return MUSTER_EXHAUSTED;
  }
}

}  // namespace muster::api

using muster::api::or_null;

const char* muster_version() { return MUSTER_VERSION; }

const char* muster_error_text(const muster_error* error) {
  return muster::api::is_valid(error) ? error->diagnostics.rendered.c_str() : "";
}

const muster_diagnostic* muster_error_diagnostic(const muster_error* error, size_t index) {
  return or_null(error, [&] { return muster::api::item_at(error->diagnostics.items, index); });
}

void muster_error_free(muster_error* error) { muster::api::free_handle(error); }
