#pragma once

#include <optional>
#include <string>
#include <vector>

namespace muster {

/// From where a file is asked for, and what may be read from there. The default is the user's own
/// request, which can name any file.
struct FileAccess {
  /// Where relative names start.
  std::string folder;
  /// The folder that has to hold whatever is not on the search path.
  std::optional<std::string> home;
  /// For a mod, the files of the rules that it is given to. Naming one reads nothing new.
  std::vector<std::string> already_read;
};

}  // namespace muster
