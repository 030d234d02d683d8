// What Markdown's signs mean inside a table.
#pragma once

#include <string>
#include <string_view>

namespace muster {

/// Where the first bar is that no backslash escapes.
size_t find_bar(std::string_view text);

/// The words of a cell, without the marks of emphasis, links and code. HTML stays as it was typed.
std::string without_marks(std::string_view cell);

/// The text as a cell that Markdown shows letter for letter.
std::string markdown_text(std::string_view text);

}  // namespace muster
