#include "services/umpire/dialogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/source/text.h"
#include "services/play/secrecy.h"
#include "services/play/view.h"
#include "services/umpire/destinations.h"
#include "services/umpire/prospects.h"

namespace muster {
namespace {

constexpr std::string_view kHelp = R"(  Enter                  play on until something happens
  step, turn             play one phase, or the rest of the turn
  to turn 5, to 14:00    play on to a turn, to a time or 'to the end'
  EVENT                  report an event, and be asked for its values
  NAME = VALUE           report a fact, as in Bridge.held = no
  overrule NAME = VALUE  set what the rules would, as in overrule Guards.status = due
  undo, redo             take back the last thing that was done, or do it again
  show, show NAME        the position, or one value
  odds, odds NAME        the chances from here, or those of one measure or unit
  log                    the whole game so far
  orders SIDE            write a side's secret orders, before the set-up
  as SIDE                hand the screen over, for one side's secrets
  quit                   leave. The game has been saved already.
)";

/// What follows a command, if the line is that command.
std::optional<std::string> after_command(const std::string& line, std::string_view command) {
  if (line != command && !line.starts_with(fmt::format("{} ", command))) return std::nullopt;
  return std::string(trimmed(std::string_view(line).substr(command.size())));
}

}  // namespace

Dialogue::Dialogue(Session& session, Viewer viewer) : session_(&session), screen_(session, viewer) {
  session.keep_answers();
  screen_.show_briefings();
  screen_.forget_news_before(session_->journal().size());
  invite_orders();
  go_to_next_question();
}

void Dialogue::take(const std::string& line) {
  screen_.pages().pop_front();
  if (!screen_.pages().empty()) return;
  attempt([&] { std::exchange(reply_, {})(line); });
  go_to_next_question();
}

void Dialogue::press(const Button& button) {
  const Prompt::Sort asked = page().asks.sort;
  if (button.sort == Button::Sort::Line) {
    take(button.name);
    return;
  }
  const bool is_at_question = session_->question() && screen_.pages().size() == 1;
  if (asked != Prompt::Sort::Play && !is_at_question)
    throw Mistake(Code::BadInput, {}, "The umpire is waiting for something else.");
  reply_ = [&](const std::string&) { carry_out(button); };
  take("");
}

void Dialogue::carry_out(const Button& button) {
  switch (button.sort) {
    case Button::Sort::Line: break;
    case Button::Sort::Option:
      errand_.was_answered = true;
      session_->answer(button.option);
      break;
    case Button::Sort::Event: session_->report(button.name, button.values); break;
    case Button::Sort::Fact: set(Move::Sort::Fact, button.name, button.values.at(0)); break;
    case Button::Sort::Ruling: set(Move::Sort::Overrule, button.name, button.values.at(0)); break;
    case Button::Sort::Undo: undo(); break;
    case Button::Sort::Redo: session_->redo(); break;
  }
}

void Dialogue::ask(std::string_view prompt, Prompt asks, Reply reply) {
  screen_.end_page(prompt, std::move(asks));
  reply_ = std::move(reply);
}

void Dialogue::go_to_next_question() {
  while (!reply_) attempt([&] { take_turn_at_the_keys(); });
}

void Dialogue::attempt(const std::function<void()>& work) {
  const size_t moves = session_->moves().size();
  try {
    work();
  } catch (const Mistake& mistake) {
    screen_.note(Note::Sort::Refusal, mistake.what());
    drop_spare_dice();
  } catch (const Stopped& stopped) {
    explain(stopped);
    drop_spare_dice();
  }
  has_changed_game_ |= session_->moves().size() != moves;
}

void Dialogue::take_turn_at_the_keys() {
  if (const auto question = session_->question()) {
    put(*question);
    return;
  }
  const bool goes_on = errand_.has_arrived && (errand_.outlasts_answers || !errand_.was_answered);
  if (goes_on && !session_->is_over() && dice_ahead_.empty() && !errand_.has_arrived()) {
    // Nothing, not even the number of undos, may show that a hidden question came in the way.
    if (!std::exchange(errand_.was_answered, false)) session_->run_on();
    session_->advance(errand_.has_arrived);
    return;
  }
  errand_ = {};
  if (!is_visiting_) screen_.hand_back();
  screen_.show_news(is_brief_);
  drop_spare_dice();
  call_sides_over();
  if (std::exchange(cued_at_, screen_.describe_position()) != screen_.describe_position()) {
    screen_.show_cues(Cues(*session_));
    if (session_->is_over()) announce_the_end();
  }
  ask(screen_.describe_position() + "> ", {}, [this](const std::string& line) { obey(line); });
}

void Dialogue::announce_the_end() {
  screen_.say("The game is over. 'undo' can reopen it, and 'quit' leaves.");
  // Once it is over, players who share a screen have nothing left to hide from each other.
  if (!screen_.viewer() || screen_.is_shared()) screen_.show_measures();
}

const std::string& Dialogue::name_of_side(int32_t side) const {
  return session_->program().kinds[ir::kSideKind].entities[side];
}

void Dialogue::call_sides_over() {
  const Journal& journal = session_->journal();
  std::set<int32_t> sides;
  for (size_t line = std::exchange(first_line_, journal.size());
       line < journal.size() && screen_.is_shared(); ++line) {
    if (journal.channel(line) == ir::Message::Channel::Told && journal.audience(line) >= 0 &&
        !screen_.has_shown(line, journal.audience(line))) {
      sides.insert(journal.audience(line));
    }
  }
  for (const int32_t side : sides) screen_.call_over(side);
}

void Dialogue::explain(const Stopped& stopped) {
  const bool asks_again = session_->question().has_value();
  if (!asks_again) errand_ = {};
  cued_at_.clear();
  const size_t lines = session_->journal().size();
  screen_.forget_news_before(asks_again ? lines : std::min(lines, first_line_));
  if (has_secrets(*session_->rules())) screen_.hand_to(stopped.audience);
  std::vector<Breach> breaches;
  breaches.reserve(stopped.reasons.size());
  for (const Diagnostic& reason : stopped.reasons)
    breaches.push_back({nullptr, 0, stopped.audience, reason.message});
  refuse(breaches);
  screen_.note(
      Note::Sort::Plain,
      asks_again
          ? "Your other answers stand. Give another here, put a fact right, overrule a value or "
            "undo."
          : "Nothing of that has happened. Put a fact right, overrule a value or undo, and go on.");
}

void Dialogue::refuse(const std::vector<Breach>& breaches) {
  bool is_any_secret = false;
  for (const Breach& breach : breaches) {
    if (may_hear(screen_.viewer(), breach.audience) || !has_secrets(*session_->rules())) {
      screen_.note(Note::Sort::Refusal, breach.text, "", "refused: ");
    } else {
      is_any_secret = true;
    }
  }
  if (is_any_secret) {
    screen_.note(Note::Sort::Refusal, "The rules refuse this, for a reason that is secret.",
                 "An umpire can see it with --umpire.");
  }
}

void Dialogue::set_out(Errand errand, bool is_brief) {
  if (objects_to_orders()) return;
  is_brief_ = is_brief;
  session_->advance(errand.has_arrived);
  errand_ = std::move(errand);
}

void Dialogue::undo() {
  session_->undo();
  // The players never saw a question that Muster answered itself.
  for (auto asked = session_->question(); asked && !is_ours(*asked); asked = session_->question())
    session_->undo();
  errand_ = {};
  has_changed_game_ = true;
  cued_at_.clear();
  first_line_ = session_->journal().size();
  screen_.forget_news_before(first_line_ - 1);
}

bool Dialogue::obey_anywhere(const std::string& line) {
  if (line == "help" || line == "?") {
    screen_.write(kHelp);
  } else if (line == "undo") {
    undo();
  } else if (line == "log") {
    screen_.write(session_->journal().text(screen_.viewer()));
  } else if (line == "show") {
    screen_.show_state();
  } else if (const auto path = after_command(line, "show")) {
    const Reading reading = read_path(*session_, *path, screen_.viewer());
    screen_.say(reading.text(session_->program()) +
                    (reading.sight == Reading::Sight::LastRevealed ? ", when last seen" : ""),
                "  ");
  } else {
    // An event can have any name, even that of one of the other commands.
    return find_event(line) == nullptr && obey_unless_event(line);
  }
  return true;
}

bool Dialogue::obey_unless_event(const std::string& line) {
  if (line.find('=') != std::string::npos) {
    set(line);
  } else if (line == "redo") {
    session_->redo();
  } else if (const auto name = after_command(line, "odds")) {
    screen_.write(describe_prospects(*session_, screen_.viewer(), *name));
  } else {
    return false;
  }
  return true;
}

void Dialogue::obey(const std::string& line) {
  if (obey_anywhere(line)) return;
  const Game& game = session_->game();
  const bool moves_on = line.empty() || line == "step" || line == "turn";
  if (moves_on && std::exchange(is_visiting_, false)) {
    screen_.hand_back();
  } else if (line.empty()) {
    const auto has_arrived = [this, unread = first_line_]() mutable {
      if (screen_.has_news_since(unread)) return true;
      unread = session_->journal().size();
      return Cues(*session_).any();
    };
    set_out({has_arrived}, true);
  } else if (line == "step") {
    set_out({[] { return true; }}, false);
  } else if (line == "turn") {
    set_out({[&game, turn = game.turn()] { return game.turn() != turn || game.step() == nullptr; },
             false},
            false);
  } else if (line.starts_with("as ")) {
    const int32_t side = session_->rules()->side_named(trimmed(line.substr(3)));
    if (!screen_.is_shared())
      throw Mistake(Code::BadInput, {}, "This screen is not shared. 'show' has all that it may.");
    visit(side);
    screen_.show_state();
    screen_.say("Report any secret facts now. An empty line hands the screen back.");
  } else if (const Outline::Event* event = find_event(line)) {
    report(*event, line);
  } else if (const auto side = after_command(line, "orders")) {
    take_orders(*side);
  } else if (const auto place = line.starts_with("turn ") ? line : after_command(line, "to")) {
    const auto has_arrived = read_destination(*session_, *place);
    if (std::exchange(is_visiting_, false)) screen_.hand_back();
    set_out({has_arrived}, true);
  } else {
    std::vector<std::string> known{"step", "turn",   "undo", "redo", "show",
                                   "odds", "orders", "log",  "help", "quit"};
    for (const Outline::Event& each : session_->rules()->outline().events) {
      if (!each.is_for_rules) known.push_back(each.name);
    }
    throw Mistake(Code::BadInput, {}, "'{}' is not a command or an event.{} 'help' lists them.",
                  line, suggestion(line, known));
  }
}

void Dialogue::visit(int32_t side) {
  screen_.hand_to(side);
  is_visiting_ = screen_.is_shared();
}

}  // namespace muster
