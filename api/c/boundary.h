// What stands between a C caller and the rest of Muster: checks going in, and errors coming out.
#pragma once

#include <muster.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"

namespace muster::api {

class Misuse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The start of every handle. Its mark catches a handle of the wrong sort, and often a freed one.
template <uint32_t kMark>
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { mark = 0; }

  bool is_valid() const { return mark == kMark; }

  volatile uint32_t mark = kMark;
};

template <class AnyHandle>
bool is_valid(const AnyHandle* handle) {
  return handle != nullptr && handle->is_valid();
}

template <class AnyHandle>
void free_handle(const AnyHandle* handle) {
  if (is_valid(handle)) delete handle;
}

/// These throw `Misuse`, which names the argument.
void demand(bool holds, const char* argument, const char* problem);

template <class Pointed>
Pointed& present(Pointed* pointer, const char* argument) {
  demand(pointer != nullptr, argument, "is NULL");
  if constexpr (requires { pointer->is_valid(); }) {
    demand(pointer->is_valid(), argument, "is not a live handle of that sort");
  }
  return *pointer;
}

inline std::string_view text_of(const char* text, const char* argument) {
  return &present(text, argument);
}

/// Empties the place for a result, so that it is NULL after any failure.
template <class Result>
Result*& cleared(Result** place, const char* argument) {
  return present(place, argument) = nullptr;
}

/// A caller that was built against an older header has a shorter struct.
template <class Options>
Options read_options(const Options* given, const char* argument) {
  const size_t size = present(given, argument).size;
  demand(size >= sizeof size, argument, "needs its size, as in .size = sizeof options");
  demand(size <= sizeof(Options), argument, "is from a newer header than this library");
  Options options{};
  std::memcpy(&options, given, size);
  return options;
}

std::vector<std::string> list_of(const char* const* texts);

/// Texts whose addresses stay the same as more are added.
class Texts {
 public:
  const char* keep(std::string text) { return kept_.emplace_back(std::move(text)).c_str(); }
  const char* keep_if_any(const std::optional<std::string>& text) {
    return text ? keep(*text) : nullptr;
  }
  /// The list ends in NULL.
  const char* const* keep_all(const std::vector<std::string>& texts);
  void clear();

 private:
  std::deque<std::string> kept_;
  std::deque<std::vector<const char*>> lists_;
};

template <class Item>
const Item* item_at(const std::vector<Item>& items, size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

struct DiagnosticList {
  DiagnosticList() = default;
  DiagnosticList(const Sources& sources, const std::vector<Diagnostic>& diagnostics) {
    append(sources, diagnostics);
  }

  void append(const Sources& sources, const std::vector<Diagnostic>& diagnostics);

  Texts texts;
  std::vector<muster_diagnostic> items;
  std::string rendered;
};

/// Turns the exception in hand into a status. Its spans point into the sources, if there are any.
muster_status report_exception(const Sources* sources, muster_error** error) noexcept;

/// Runs the body of a function, which sets `sources` once it knows where its spans point.
template <class Body>
muster_status guarded(muster_error** error, const Body& body) noexcept {
  if (error != nullptr) *error = nullptr;
  const Sources* sources = nullptr;
  try {
    body(sources);
    return MUSTER_OK;
  } catch (...) {
    return report_exception(sources, error);
  }
}

/// For a function that has no status to give.
template <class AnyHandle, class Body>
auto or_null(AnyHandle* handle, const Body& body) noexcept -> decltype(body()) {
  try {
    return is_valid(handle) ? body() : nullptr;
  } catch (...) {
    return nullptr;
  }
}

}  // namespace muster::api
