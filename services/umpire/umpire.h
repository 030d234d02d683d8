#pragma once

#include <memory>
#include <string_view>

#include "services/umpire/screen.h"

namespace muster {

class Dialogue;

/// A conversation with the players of a game. It never waits: it has a page for them, and takes the
/// line that they type at it.
class Umpire {
 public:
  /// The viewer `ir::kEveryone` is a screen that the sides share.
  Umpire(Session& session, Viewer viewer);
  Umpire(const Umpire&) = delete;
  Umpire& operator=(const Umpire&) = delete;
  ~Umpire();

  const Page& page() const;
  void take(std::string_view line);
  /// Whether the game has changed since this was last asked, and so needs saving.
  bool has_changed_game();

 private:
  std::unique_ptr<Dialogue> dialogue_;
};

}  // namespace muster
