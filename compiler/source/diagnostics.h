#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/codes.h"
#include "compiler/source/sources.h"

namespace muster {

struct Diagnostic {
  enum class Severity : uint8_t { Error, Warning };

  struct Note {
    Span span;
    std::string message;

    bool operator==(const Note&) const = default;
  };

  Severity severity = Severity::Error;
  Code code = Code::Fault;
  Span span;
  std::string message;
  std::vector<Note> notes;

  bool operator==(const Diagnostic&) const = default;
};

/// An author's mistake. It abandons the statement or declaration in hand, and checking goes on with
/// the next.
class Mistake : public std::exception {
 public:
  template <class... Values>
  Mistake(Code code, Span span, fmt::format_string<Values...> message, Values&&... values)
      : diagnostic{.code = code,
                   .span = span,
                   .message = fmt::format(message, std::forward<Values>(values)...)} {}

  /// Follows from a mistake that has been reported already, and so adds no message of its own.
  static Mistake already_reported() { return {Code::Incomplete, Span{}, ""}; }

  Mistake with_note(Span span, std::string message) &&;
  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  Diagnostic diagnostic;
};

/// Ends a whole compilation, where going on would take too long or only report the same again.
class Abandoned : public std::exception {
 public:
  explicit Abandoned(Mistake why) : diagnostic(std::move(why.diagnostic)) {}
  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  Diagnostic diagnostic;
};

class Diagnostics {
 public:
  /// Keeps one of each, since code that is used twice is checked twice.
  void add(Diagnostic diagnostic);
  void add(const Mistake& mistake);
  void warn(Code code, Span span, std::string message);

  /// Runs `work` and records a mistake that it throws. Returns whether it finished, and throws
  /// `Abandoned` once too many have not.
  [[gnu::always_inline]] bool attempt(const auto& work) {
    try {
      work();
      return true;
    } catch (const Mistake& mistake) {
      add_failed_attempt(mistake);
      return false;
    }
  }

  size_t size() const { return all_.size(); }
  bool is_full() const;
  bool has_errors() const { return errors_ > 0; }
  size_t errors() const { return errors_; }
  /// In the order of their positions.
  std::vector<Diagnostic> sorted() const;

 private:
  void add_failed_attempt(const Mistake& mistake);

  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
  size_t failed_attempts_ = 0;
};

/// Throws `Mistake` if a name, a quoted text or a cell is too long.
void demand_token_fits(Span token);

/// "FILE:LINE:COLUMN: error: ... [code]", then the source line and a caret under the place.
std::string render(const Sources& sources, const Diagnostic& diagnostic);

}  // namespace muster
