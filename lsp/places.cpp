#include "lsp/places.h"

#include <cctype>
#include <charconv>
#include <filesystem>

#include "compiler/source/text.h"
#include "services/rules/digest.h"

namespace muster::lsp {
namespace {

size_t units_in(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if ((code & 0xC0U) == 0x80U) return 0;
  return code >= 0xF0U ? 2 : 1;
}

Json position_of(const Sources& sources, Span span) {
  const Sources::Location location = sources.locate(span);
  size_t units = 0;
  for (const char byte : location.before) units += units_in(byte);
  return {{"line", location.line - 1}, {"character", units}};
}

}  // namespace

std::string path_of(const std::string& uri) {
  // A buffer that has never been saved has no folder.
  if (lower_case(uri.substr(0, 6)) != "file:/") return "/" + digest_of(uri) + "/untitled.rules";
  const bool has_host = uri.substr(5).starts_with("//");
  std::string path;
  for (size_t at = std::min(uri.find('/', has_host ? 7 : 5), uri.size()); at < uri.size(); ++at) {
    unsigned code = 0;
    const std::string_view digits = std::string_view(uri).substr(at + 1, 2);
    const bool is_escape =
        uri[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr ==
            digits.data() + digits.size();
    path += is_escape ? static_cast<char>(code) : uri[at];
    at += is_escape ? 2 : 0;
  }
  return path;
}

std::string uri_of(const std::string& path) {
  std::string uri = "file://";
  for (const char byte : std::filesystem::absolute(path).lexically_normal().string()) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain = (code < 0x80 && std::isalnum(code) != 0) ||
                          std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return uri;
}

size_t offset_of(std::string_view text, const Json& position) {
  size_t at = 0;
  for (auto lines = position.at("line").get<int64_t>(); lines > 0 && at < text.size(); --lines) {
    at = std::min(text.find_first_of("\r\n", at), text.size());
    at = std::min(at + (text.substr(at).starts_with("\r\n") ? 2 : 1), text.size());
  }
  for (auto units = position.at("character").get<int64_t>();
       at < text.size() && text[at] != '\n' && text[at] != '\r' &&
       (units > 0 || units_in(text[at]) == 0);
       ++at) {
    units -= static_cast<int64_t>(units_in(text[at]));
  }
  return at;
}

Json range_of(const Sources& sources, Span span) {
  return {{"start", position_of(sources, span)},
          {"end", position_of(sources, {span.file, span.end, span.end})}};
}

Json location_of(const Sources& sources, Span span, const UriFinder& uri_for) {
  return {{"uri", uri_for(sources.name(span))}, {"range", range_of(sources, span)}};
}

}  // namespace muster::lsp
