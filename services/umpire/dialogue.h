// The workings of an `Umpire`. dialogue.cpp has its round and its commands, and answering.cpp,
// reporting.cpp and ordering.cpp each have one sort of exchange.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "services/play/breaches.h"
#include "services/umpire/button.h"
#include "services/umpire/screen.h"

namespace muster {

class Dialogue {
 public:
  Dialogue(Session& session, Viewer viewer);

  const Page& page() const { return screen_.pages().front(); }
  bool has_changed_game() { return std::exchange(has_changed_game_, false); }
  bool is_shared() const { return screen_.is_shared(); }
  void take(const std::string& line);
  void press(const Button& button);

 private:
  using Reply = std::function<void(const std::string&)>;

  /// Where a command is playing to, while questions are in its way.
  struct Errand {
    std::function<bool()> has_arrived;
    /// Whether it goes on after a question that the players have answered.
    bool outlasts_answers = true;
    bool was_answered = false;
  };

  /// Whoever calls this does nothing more. `reply` goes on when the line comes.
  void ask(std::string_view prompt, Prompt asks, Reply reply);
  void go_to_next_question();
  void attempt(const std::function<void()>& work);
  void take_turn_at_the_keys();
  void announce_the_end();
  void call_sides_over();
  void explain(const Stopped& stopped);
  /// Gives each reason that the screen's viewer may hear.
  void refuse(const std::vector<Breach>& breaches);
  const std::string& name_of_side(int32_t side) const;

  /// Those that can be typed at a question too.
  bool obey_anywhere(const std::string& line);
  bool obey_unless_event(const std::string& line);
  void obey(const std::string& line);
  void set_out(Errand errand, bool is_brief);
  void undo();
  void visit(int32_t side);
  void carry_out(const Button& button);

  // answering.cpp
  bool is_ours(const Session::Question& question) const;
  void put(const Session::Question& question);
  void answer(const Session::Question& question, const std::string& line);
  void answer_with_dice(const Session::Question& question, const std::string& line);
  void drop_spare_dice();

  // reporting.cpp
  const Outline::Event* find_event(const std::string& line) const;
  void report(const Outline::Event& event, const std::string& line);
  void complete(const Outline::Event& event, const std::vector<std::string>& values);
  /// Takes NAME = VALUE, with or without 'overrule' before it.
  void set(const std::string& line);
  void set(Move::Sort sort, std::string_view path, std::string_view value);
  std::vector<Breach> objections_to_fact(const Move& fact) const;

  // ordering.cpp
  void invite_orders();
  void take_orders(std::string_view name);
  /// `asked` are those that are still to be asked for, out of `all` of the side's.
  void ask_for_order(const std::vector<FieldOf>& all, std::vector<FieldOf> asked);
  bool write_order(const std::vector<FieldOf>& asked, const std::string& line);
  bool objects_to_orders();

  Session* session_;
  Screen screen_;
  Reply reply_;
  /// Where the journal stood at the last prompt.
  size_t first_line_ = session_->journal().size();
  std::string cued_at_;
  Errand errand_;
  /// Throws that were typed ahead of their questions, and who may see them.
  std::deque<std::string> dice_ahead_;
  int32_t audience_of_dice_ = ir::kEveryone;
  bool is_brief_ = true;
  /// Whether a side has asked for the screen.
  bool is_visiting_ = false;
  bool has_changed_game_ = false;
};

}  // namespace muster
