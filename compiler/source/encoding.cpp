#include "compiler/source/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <optional>
#include <utility>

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

/// Null if the text does not start as UTF-16 does.
const char* order_of_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (bytes.size() < 2 || (bytes[0] == '\0') == (bytes[1] == '\0')) return nullptr;
  return bytes[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

const char* likely_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  if (const char* order = order_of_utf16(bytes)) return order;
  const bool is_marked_as_utf8 = bytes.starts_with("\uFEFF");
  return is_marked_as_utf8 || bytes.find('\0') != std::string_view::npos ? nullptr : "WINDOWS-1252";
}

}  // namespace

std::string as_utf8(const std::string& bytes) {
  const char* encoding = find_bad_utf8(bytes) ? likely_encoding(bytes) : nullptr;
  return encoding == nullptr ? bytes : converted(bytes, encoding).value_or(bytes);
}

std::string Utf16Stream::take(std::string_view bytes) {
  unread_.append(bytes);
  if (!has_started_ && unread_.size() < 2 && !bytes.empty()) return "";
  if (!std::exchange(has_started_, true)) encoding_ = order_of_utf16(unread_);
  if (encoding_ == nullptr) return std::exchange(unread_, {});
  // The last character may be cut in half, or be the first of a pair.
  size_t whole = bytes.empty() ? unread_.size() : unread_.size() & ~size_t{1};
  const size_t high_byte = std::string_view(encoding_).ends_with("LE") ? 1 : 2;
  if (!bytes.empty() && whole > 0 &&
      (static_cast<unsigned char>(unread_[whole - high_byte]) & 0xFCU) == 0xD8U)
    whole -= 2;
  const std::string piece = unread_.substr(0, whole);
  unread_.erase(0, whole);
  return converted(piece, encoding_).value_or(piece);
}

}  // namespace muster
