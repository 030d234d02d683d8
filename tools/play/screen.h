#pragma once

#include <exception>
#include <map>
#include <string>

#include "services/play/session.h"
#include "tools/play/cues.h"

namespace muster {

/// The players have typed `quit`, or closed the input.
struct Leaving : std::exception {};

/// What the terminal shows of a game, and to whom.
class Screen {
 public:
  /// The viewer `ir::kEveryone` is a screen that the sides share, and that is handed over for
  /// secrets.
  Screen(const Session& session, Viewer viewer)
      : session_(&session), usual_(viewer), viewer_(viewer) {}

  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  /// A side's secrets are not left on a shared screen.
  ~Screen();

  Viewer viewer() const { return viewer_; }
  bool is_shared() const { return usual_ == ir::kEveryone; }

  /// The text is made safe for the terminal.
  static void say(std::string_view text, std::string_view indent = "");
  /// Throws `Leaving`.
  static std::string ask(std::string_view prompt);

  /// On a shared screen, clears it and waits for that side, or with `ir::kUmpireOnly` the umpire.
  void hand_to(int32_t audience);
  void hand_back();

  void show_briefings();
  /// What the viewer has not yet seen. Being brief leaves out the rolls that changed nothing.
  void show_news(bool is_brief);
  bool has_news_since(size_t line) const;
  /// After the journal has been shortened, or to pass over all of it.
  void forget_news_before(size_t line);
  void show_state() const;
  void show_cues(const Cues& cues) const;
  void show_measures() const;
  std::string describe_position() const;

 private:
  const Session* session_;
  Viewer usual_;
  Viewer viewer_;
  /// For each viewer, the first line of the journal that it has not seen.
  std::map<Viewer, size_t> unseen_;
  std::map<int32_t, bool> is_briefed_;
};

}  // namespace muster
