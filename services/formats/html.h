#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace muster {

/// HTML or SVG. Tags can come only from a literal in Muster's own source, and any other text that
/// goes in is escaped.
class Markup {
  /// What a value becomes before it is put into a pattern.
  template <class Value>
  using Safe = std::conditional_t<std::is_arithmetic_v<Value>, Value, std::string>;

 public:
  Markup() = default;
  /// Plain text, for an element or an attribute in quotation marks.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  /// The pattern has to be known when Muster is compiled. The values are numbers, texts or more
  /// markup.
  template <class... Values>
  static Markup tags(fmt::format_string<Safe<Values>...> pattern, const Values&... values) {
    Markup made;
    made.source_ = fmt::format(pattern, safe(values)...);
    return made;
  }

  Markup& operator+=(const Markup& more) {
    source_ += more.source_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return first += second; }
  bool empty() const { return source_.empty(); }

  /// A whole page with this as its body. It needs no network and runs no script.
  std::string as_page(std::string_view title) const;

 private:
  template <class Value>
  static Safe<Value> safe(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return value;
    } else {
      return Markup(value).source_;
    }
  }

  std::string source_;
};

/// The first row is the header.
Markup html_table(const Markup& caption, const std::vector<std::vector<Markup>>& rows);

}  // namespace muster
