#pragma once

#include <memory>
#include <string_view>

#include "services/umpire/button.h"
#include "services/umpire/page.h"

namespace muster {

class Dialogue;

/// Unless a screen is for one side or for an umpire, the sides share it if they have secrets.
Viewer usual_viewer(const CompiledRules& rules, Viewer side, bool is_for_umpire);

/// A conversation with the players of a game. It never waits: it has a page for them, and takes the
/// line that they type at it or the button that they press.
class Umpire {
 public:
  /// The viewer `ir::kEveryone` is a screen that the sides share.
  Umpire(Session& session, Viewer viewer);
  Umpire(const Umpire&) = delete;
  Umpire& operator=(const Umpire&) = delete;
  ~Umpire();

  const Page& page() const;
  bool is_shared() const;
  void take(std::string_view line);
  /// Throws `Mistake` if the page is one that takes only a line.
  void press(const Button& button);
  /// Whether the game has changed since this was last asked, and so needs saving.
  bool has_changed_game();

 private:
  std::unique_ptr<Dialogue> dialogue_;
};

}  // namespace muster
