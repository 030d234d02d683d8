#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "cli/descriptor.h"

namespace muster {

/// The file in which a game is kept. While this lives, no other umpire can have it.
class SaveFile {
 public:
  /// It has to be made before the game is read. Throws `Mistake` if another umpire has the file.
  explicit SaveFile(std::string path);

  /// Replaces the file whole. If that fails, players at a terminal can try again, and otherwise it
  /// throws `Unwritable`. If another program has changed the file, it keeps the text beside it and
  /// throws `Mistake`.
  void write(std::string_view text);

 private:
  bool has_been_changed() const;
  void replace(std::string_view text);

  std::string path_;
  /// The lock is on the file itself, so it passes to each new one and leaves nothing behind.
  Descriptor locked_;
  /// The size of the file and its time, in seconds and nanoseconds, as this last knew them.
  std::tuple<int64_t, int64_t, int64_t> stamp_;
};

}  // namespace muster
