#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster::html {

/// Users' text, for an element or an attribute.
std::string text(std::string_view raw);

/// The first row is the header. The caption and the cells are HTML already.
std::string table(const std::string& caption, const std::vector<std::vector<std::string>>& rows);

/// A page that needs no network and runs no script. The body is HTML already.
std::string page(std::string_view title, std::string_view body);

}  // namespace muster::html
