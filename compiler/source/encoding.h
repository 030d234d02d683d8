#pragma once

#include <string>
#include <string_view>

namespace muster {

/// Turns UTF-16 and Windows-1252 into UTF-8. Anything else is left for the reader to refuse, at the
/// byte that is wrong.
std::string as_utf8(const std::string& bytes);

/// For text that arrives in pieces. It turns UTF-16 into UTF-8, and passes anything else on.
class Utf16Stream {
 public:
  /// What these bytes complete. No bytes is the end.
  std::string take(std::string_view bytes);

 private:
  std::string unread_;
  bool has_started_ = false;
  const char* encoding_ = nullptr;
};

}  // namespace muster
