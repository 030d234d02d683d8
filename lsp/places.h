// Files and positions as the protocol has them: URIs, and lines and UTF-16 units from 0.
#pragma once

#include <string>

#include "services/formats/json.h"

namespace muster::lsp {

std::string path_of(const std::string& uri);
std::string uri_of(const std::string& path);

/// A position past the end of its line or of the text is brought back to it.
size_t offset_of(std::string_view text, const Json& position);
Json range_of(const Sources& sources, Span span);
Json location_of(const Sources& sources, Span span);

}  // namespace muster::lsp
