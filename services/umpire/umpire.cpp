#include "services/umpire/umpire.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "compiler/source/text.h"
#include "services/play/view.h"

namespace muster {
namespace {

constexpr std::string_view kHelp = R"(  Enter                  play on until something happens
  step, turn             play one phase, or the rest of the turn
  EVENT                  report an event, and be asked for its values
  NAME = VALUE           report a fact, as in Bridge.held = no
  overrule NAME = VALUE  set what the rules would, as in overrule Guards.status = due
  undo                   take back the last thing that was done
  show, show NAME        the position, or one value
  log                    the whole game so far
  as SIDE                hand the screen over, for one side's secrets
  quit                   leave. The game has been saved already.
)";

}  // namespace

class Umpire::Dialogue {
 public:
  Dialogue(Session& session, Viewer viewer) : session_(&session), screen_(session, viewer) {
    screen_.show_briefings();
    screen_.forget_news_before(session_->journal().size());
    go_to_next_question();
  }

  const Page& page() const { return screen_.pages().front(); }
  bool has_changed_game() { return std::exchange(has_changed_game_, false); }

  void take(const std::string& line) {
    screen_.pages().pop_front();
    if (!screen_.pages().empty()) return;
    attempt([&] { std::exchange(reply_, {})(line); });
    go_to_next_question();
  }

 private:
  using Reply = std::function<void(const std::string&)>;

  /// Whoever calls this does nothing more. `reply` goes on when the line comes.
  void ask(std::string_view prompt, Reply reply) {
    screen_.end_page(prompt);
    reply_ = std::move(reply);
  }

  void go_to_next_question() {
    while (!reply_) attempt([&] { take_turn_at_the_keys(); });
  }

  void attempt(const std::function<void()>& work) {
    const size_t moves = session_->moves().size();
    try {
      work();
    } catch (const Mistake& mistake) {
      screen_.say(mistake.what());
    } catch (const Stopped& stopped) {
      explain(stopped);
    }
    has_changed_game_ |= session_->moves().size() != moves;
  }

  void take_turn_at_the_keys() {
    if (const auto question = session_->question()) {
      put(*question);
      return;
    }
    const Cues cues(*session_);
    if (std::exchange(is_playing_on_, false) && !session_->is_over() && !cues.any() &&
        !screen_.has_news_since(first_line_)) {
      play_on();
      return;
    }
    if (!is_visiting_) screen_.hand_back();
    screen_.show_news(is_brief_);
    call_sides_over();
    if (std::exchange(cued_at_, screen_.describe_position()) != screen_.describe_position()) {
      screen_.show_cues(cues);
      if (session_->is_over()) announce_the_end();
    }
    ask(screen_.describe_position() + "> ", [this](const std::string& line) { obey(line); });
  }

  void announce_the_end() {
    screen_.say("The game is over. 'undo' can reopen it, and 'quit' leaves.");
    // Once it is over, players who share a screen have nothing left to hide from each other.
    if (!screen_.viewer() || screen_.is_shared()) screen_.show_measures();
  }

  void call_sides_over() {
    const Journal& journal = session_->journal();
    std::set<int32_t> sides;
    for (size_t line = std::exchange(first_line_, journal.size());
         line < journal.size() && screen_.is_shared(); ++line) {
      if (journal.channel(line) == ir::Message::Channel::Told && journal.audience(line) >= 0)
        sides.insert(journal.audience(line));
    }
    for (const int32_t side : sides) {
      screen_.say(fmt::format("There is news for {0}. Type: as {0}",
                              session_->program().kinds[ir::kSideKind].entities[side]));
    }
  }

  void explain(const Stopped& stopped) {
    is_playing_on_ = false;
    cued_at_.clear();
    screen_.forget_news_before(std::min(session_->journal().size(), first_line_));
    if (has_secrets(*session_->rules())) screen_.hand_to(stopped.audience);
    if (may_hear(screen_.viewer(), stopped.audience) || !has_secrets(*session_->rules())) {
      for (const Diagnostic& reason : stopped.reasons) screen_.say(reason.message, "refused: ");
    } else {
      screen_.say(
          "The rules refuse this, for a reason that is secret. An umpire can see it with "
          "--umpire.");
    }
    screen_.say(
        "Nothing of that has happened. Put a fact right, overrule a value or undo, and go on.");
  }

  void play_on() {
    is_playing_on_ = is_brief_ = true;
    session_->advance([&] { return screen_.has_news_since(first_line_) || Cues(*session_).any(); });
    is_playing_on_ = session_->question().has_value();
  }

  void undo() {
    session_->undo();
    // The players never saw a question that Muster answered itself.
    for (auto asked = session_->question(); asked && !is_ours(*asked); asked = session_->question())
      session_->undo();
    is_playing_on_ = false;
    has_changed_game_ = true;
    cued_at_.clear();
    first_line_ = session_->journal().size();
    screen_.forget_news_before(first_line_ - 1);
  }

  /// Those that can be typed at a question too.
  bool obey_anywhere(const std::string& line) {
    if (line == "help" || line == "?") {
      screen_.write(kHelp);
    } else if (line == "undo") {
      undo();
    } else if (line == "log") {
      screen_.write(session_->journal().text(screen_.viewer()));
    } else if (line == "show") {
      screen_.show_state();
    } else if (line.starts_with("show ")) {
      const Reading reading = read_path(*session_, line.substr(5), screen_.viewer());
      screen_.say(reading.text(session_->program()) +
                      (reading.sight == Reading::Sight::LastRevealed ? ", when last seen" : ""),
                  "  ");
    } else {
      return false;
    }
    return true;
  }

  void obey(const std::string& line) {
    if (obey_anywhere(line)) return;
    const bool moves_on = line.empty() || line == "step" || line == "turn";
    if (moves_on && std::exchange(is_visiting_, false)) {
      screen_.hand_back();
    } else if (line.empty()) {
      play_on();
    } else if (moves_on) {
      is_brief_ = false;
      session_->advance(line == "step" ? Session::Until::Step : Session::Until::Turn);
    } else if (line.starts_with("as ")) {
      visit(std::string(trimmed(line.substr(3))));
    } else {
      report(line);
    }
  }

  void visit(const std::string& side) {
    const int32_t number = session_->rules()->side_named(side);
    if (!screen_.is_shared())
      throw Mistake(Code::BadInput, {}, "This screen is not shared. 'show' has all that it may.");
    screen_.hand_to(number);
    screen_.show_state();
    screen_.say("Report any secret facts now. An empty line hands the screen back.");
    is_visiting_ = true;
  }

  void report(const std::string& line) {
    const std::vector<Outline::Event>& events = session_->rules()->outline().events;
    const size_t colon = std::min(line.find(':'), line.size());
    const auto event = std::ranges::find(events, trimmed(std::string_view(line).substr(0, colon)),
                                         &Outline::Event::name);
    const size_t sign = line.find('=');
    if (event != events.end()) {
      report(*event, line.substr(std::min(colon + 1, line.size())));
    } else if (sign == std::string::npos) {
      std::vector<std::string> known{"step", "turn", "undo", "show", "log", "help", "quit"};
      std::ranges::transform(events, std::back_inserter(known), &Outline::Event::name);
      throw Mistake(Code::BadInput, {}, "'{}' is not a command or an event.{} 'help' lists them.",
                    line, suggestion(line, known));
    } else if (line.starts_with("overrule ")) {
      session_->overrule(trimmed(line.substr(9, sign - 9)), line.substr(sign + 1));
    } else {
      session_->set_fact(trimmed(line.substr(0, sign)), line.substr(sign + 1));
    }
  }

  /// Values can follow as on the command line. Any that do not are asked for.
  void report(const Outline::Event& event, const std::string& given) {
    std::vector<std::string> values;
    for (size_t start = 0; !trimmed(std::string_view(given).substr(start)).empty();) {
      const size_t next_sign = given.find('=', given.find('=', start) + 1);
      const size_t end = next_sign == std::string::npos || next_sign < start
                             ? given.size()
                             : given.rfind(',', next_sign);
      const size_t stop = end == std::string::npos || end < start ? given.size() : end;
      values.emplace_back(trimmed(given.substr(start, stop - start)));
      start = std::min(stop + 1, given.size());
    }
    complete(event, values);
  }

  void complete(const Outline::Event& event, const std::vector<std::string>& values) {
    const auto missing =
        std::ranges::find_if(event.parameters, [&](const Outline::Named& parameter) {
          return std::ranges::none_of(values, [&](const std::string& pair) {
            return trimmed(pair.substr(0, pair.find('='))) == parameter.name;
          });
        });
    if (missing == event.parameters.end()) {
      session_->report(event.name, values);
      return;
    }
    const Glossary& glossary = session_->rules()->glossary();
    ask(fmt::format("  {}, which is {}: ", missing->name, glossary.describe(missing->type)),
        [this, &event, &glossary, missing, known = values](const std::string& value) mutable {
          if (value == "undo" || value == "cancel") return;
          try {
            glossary.read(value, missing->type, "This");
            known.push_back(missing->name + "=" + value);
          } catch (const Mistake& mistake) {
            screen_.say(fmt::format("{} 'cancel' drops the event.", mistake.what()), "  ");
          }
          complete(event, known);
        });
  }

  bool is_ours(const Session::Question& question) const {
    if (question.op == ir::Op::Choose && question.options.size() == 1) return false;
    // Dice that no one side may see are for Muster to roll, unless there is an umpire.
    return screen_.is_shared() ? question.audience != ir::kUmpireOnly
                               : may_hear(screen_.viewer(), question.audience);
  }

  std::string prompt_for(const Session::Question& question) {
    const std::string about = question.about ? " for " + *question.about : "";
    if (question.op == ir::Op::Roll) {
      return fmt::format("Roll {}{}, for {} ({}; Enter lets Muster roll): ", question.source, about,
                         question.name, question.needs_faces ? "each die, as in 3+4" : "the total");
    }
    if (question.op == ir::Op::Choose) {
      screen_.say(fmt::format(
          "{} chooses {}:", session_->program().kinds[ir::kSideKind].entities[question.audience],
          question.name));
    } else {
      screen_.say(question.source.empty()
                      ? fmt::format("Pick one at random{}, for {}:", about, question.name)
                      : fmt::format("Draw a card from {}{}:", question.source, about));
    }
    for (size_t at = 0; at < question.options.size(); ++at) {
      screen_.say(question.options[at],
                  are_numbers(question) ? "  " : fmt::format("  {:>2}  ", at + 1));
    }
    return question.policy_option
               ? fmt::format("Which? (Enter for {}) ", question.options[*question.policy_option])
               : "Which? (Enter lets Muster draw) ";
  }

  /// Options that are numbers themselves cannot be answered by their places.
  static bool are_numbers(const Session::Question& question) {
    return std::ranges::any_of(question.options, [](const std::string& option) {
      return std::ranges::all_of(option, is_digit);
    });
  }

  void put(const Session::Question& question) {
    if (!is_ours(question)) {
      session_->answer_by_default();
      return;
    }
    screen_.hand_to(question.audience);
    screen_.show_news(false);
    ask(prompt_for(question),
        [this, question](const std::string& line) { answer(question, line); });
  }

  void answer(const Session::Question& question, const std::string& line) {
    const bool is_place = question.op != ir::Op::Roll && !are_numbers(question) &&
                          line.size() < 7 && std::ranges::all_of(line, is_digit);
    if (line.empty()) {
      session_->answer_by_default();
    } else if (is_place) {
      session_->answer(std::stoul(line) - 1);
    } else if (std::ranges::count(question.options, line) > 0 || !obey_anywhere(line)) {
      session_->answer(line);
    }
  }

  Session* session_;
  Screen screen_;
  Reply reply_;
  /// Where the journal stood at the last prompt.
  size_t first_line_ = session_->journal().size();
  std::string cued_at_;
  /// Whether Enter was pressed, and a question has come in its way.
  bool is_playing_on_ = false;
  bool is_brief_ = true;
  /// Whether a side has asked for the screen.
  bool is_visiting_ = false;
  bool has_changed_game_ = false;
};

Umpire::Umpire(Session& session, Viewer viewer)
    : dialogue_(std::make_unique<Dialogue>(session, viewer)) {}
Umpire::~Umpire() = default;

const Page& Umpire::page() const { return dialogue_->page(); }
void Umpire::take(std::string_view line) { dialogue_->take(std::string(trimmed(line))); }
bool Umpire::has_changed_game() { return dialogue_->has_changed_game(); }

}  // namespace muster
