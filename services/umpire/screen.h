#pragma once

#include <deque>
#include <exception>
#include <map>
#include <string>

#include "services/play/session.h"
#include "services/umpire/cues.h"
#include "services/umpire/page.h"

namespace muster {

/// What is shown of a game, and to whom.
class Screen {
 public:
  /// The viewer `ir::kEveryone` is a screen that the sides share, and that is handed over for
  /// secrets.
  Screen(const Session& session, Viewer viewer)
      : session_(&session), usual_(viewer), viewer_(viewer) {}

  Viewer viewer() const { return viewer_; }
  bool is_shared() const { return usual_ == ir::kEveryone; }

  /// These two are for a terminal alone. `say` wraps a paragraph and makes it safe, and `write`
  /// takes lines that are so already.
  void say(std::string_view text, std::string_view indent = "");
  void write(std::string_view lines) { unfinished_.text += lines; }
  /// These are for any screen. One with buttons is spared the advice, which is on what to type.
  void note(Note::Sort sort, const std::string& text, std::string_view advice = "",
            std::string_view indent = "");
  void show_lines(const std::vector<Journal::Line>& lines);
  void call_over(int32_t side);
  void end_page(std::string_view prompt, Prompt asks);
  /// Those that are finished and have yet to be shown. All but the last only wait for the screen to
  /// change hands.
  std::deque<Page>& pages() { return pages_; }
  const std::deque<Page>& pages() const { return pages_; }

  /// On a shared screen, clears it and waits for that side, or with `ir::kUmpireOnly` the umpire.
  void hand_to(int32_t audience);
  void hand_back();

  void show_briefings();
  /// What the viewer has not yet seen. Being brief leaves out the rolls that changed nothing, but
  /// none that has led up to a question.
  void show_news(bool is_brief);
  bool has_news_since(size_t line) const;
  bool has_shown(size_t line, Viewer viewer) const {
    return unseen_.contains(viewer) && line < unseen_.at(viewer);
  }
  /// After the journal has been shortened, or to pass over all of it.
  void forget_news_before(size_t line);
  void show_state();
  void show_cues(const Cues& cues);
  /// Those that have not been listed yet.
  void show_facts_of_set_up();
  void show_measures();
  std::string describe_position() const;

 private:
  void show_own_piles();
  std::string as_report(FieldOf fact) const;

  const Session* session_;
  Viewer usual_;
  Viewer viewer_;
  Page unfinished_;
  std::deque<Page> pages_;
  /// For each viewer, the first line of the journal that it has not seen.
  std::map<Viewer, size_t> unseen_;
  std::map<int32_t, bool> is_briefed_;
  std::vector<FieldOf> facts_listed_;
};

}  // namespace muster
