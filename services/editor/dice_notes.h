#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster::editor {

/// A table in Markdown of the chances of dice such as 2d6, with any `+ 1` or `- d4` that follows.
std::optional<std::string> describe_dice(std::string_view text);
/// The same for a throw such as `highest 3 of 4d6` or `2d6 rerolling 1 once`, if the offset is in
/// one.
std::optional<std::string> describe_throw(std::string_view text, size_t offset);

}  // namespace muster::editor
