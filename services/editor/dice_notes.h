#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster::editor {

/// A table in Markdown of the chances of dice such as 2d6, with any `+ 1` or `- d4` that follows.
std::optional<std::string> describe_dice(std::string_view text);

}  // namespace muster::editor
