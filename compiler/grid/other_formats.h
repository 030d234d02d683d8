#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster {

/// Such as "is a workbook. Save ...", if the first bytes of a file show that it is no CSV or
/// Markdown.
std::optional<std::string> other_format_of(std::string_view start);

}  // namespace muster
