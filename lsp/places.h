// Files and positions as the protocol has them: URIs, and lines and UTF-16 units from 0.
#pragma once

#include <functional>
#include <string>

#include "services/formats/json.h"

namespace muster::lsp {

std::string path_of(const std::string& uri);
std::string uri_of(const std::string& path);

/// A position past the end of its line or of the text is brought back to it.
size_t offset_of(std::string_view text, const Json& position);
Json range_of(const Sources& sources, Span span);
/// Gives the URI by which the client knows a file.
using UriFinder = std::function<std::string(const std::string& path)>;
Json location_of(const Sources& sources, Span span, const UriFinder& uri_for);

}  // namespace muster::lsp
