#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

/// The lines of one table, between bars and in columns. They stay as they are if a cell has a bar.
std::vector<std::string> aligned_rows(const std::vector<std::string_view>& lines, size_t indent);

/// The same for a text that has been pasted, if it is a table and nothing else.
std::optional<std::string> aligned_table(std::string_view text);

}  // namespace muster
