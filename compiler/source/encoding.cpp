#include "compiler/source/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <optional>

#include "compiler/source/text.h"

namespace muster {
namespace {

std::optional<std::string> converted(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(text) : std::nullopt;
}

const char* likely_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
    return bytes[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
  }
  const bool is_marked_as_utf8 = bytes.starts_with("\uFEFF");
  return is_marked_as_utf8 || bytes.find('\0') != std::string_view::npos ? nullptr : "WINDOWS-1252";
}

}  // namespace

std::string as_utf8(const std::string& bytes) {
  const char* encoding = find_bad_utf8(bytes) ? likely_encoding(bytes) : nullptr;
  return encoding == nullptr ? bytes : converted(bytes, encoding).value_or(bytes);
}

}  // namespace muster
