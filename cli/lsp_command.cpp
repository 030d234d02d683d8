// `lsp`: the framing of messages on standard input and output.

#include <charconv>
#include <iostream>

#include "cli/output.h"
#include "cli/workspace.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "lsp/server.h"

namespace muster {
namespace {

/// Nothing at the end of the input, or if the framing is lost.
std::optional<std::string> read_message(std::istream& input) {
  size_t length = 0;
  for (std::string header; std::getline(input, header) && !trimmed(header).empty();) {
    const std::string_view value = trimmed(std::string_view(header).substr(header.find(':') + 1));
    if (lower_case(header).starts_with("content-length:"))
      std::from_chars(value.begin(), value.end(), length);
  }
  if (length == 0 || length > 4 * limits::kTextBytes) return std::nullopt;
  std::string body(length, '\0');
  return input.read(body.data(), std::ssize(body)) ? std::optional(body) : std::nullopt;
}

}  // namespace

Status lsp_command(const Options& options) {
  lsp::Server server(platform_for(options));
  while (!server.has_exited()) {
    const std::optional<std::string> message = read_message(std::cin);
    if (!message) break;
    for (const std::string& reply : server.receive(*message))
      write_whole("", fmt::format("Content-Length: {}\r\n\r\n{}", reply.size(), reply));
  }
  return server.is_shut_down() ? kDone : kFailed;
}

}  // namespace muster
