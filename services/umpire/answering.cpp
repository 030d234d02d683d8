// Puts a game's choices, rolls and draws to the players.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "services/play/throws.h"
#include "services/umpire/dialogue.h"

namespace muster {
namespace {

using Question = Session::Question;

/// Options that are numbers themselves cannot be answered by their places.
bool are_numbers(const Question& question) {
  return std::ranges::any_of(question.options, [](const std::string& option) {
    return std::ranges::all_of(option, is_digit);
  });
}

/// Who is asked, about what, and why.
std::string words_for(const ir::Program& program, const Question& question) {
  const std::vector<std::string>& sides = program.kinds[ir::kSideKind].entities;
  const int32_t side = question.audience >= 0 ? question.audience : question.side;
  const std::string who = side == ir::kNone ? "" : sides[side];
  const std::string about =
      question.about && question.about != who ? " for " + *question.about : "";
  const std::string why = as_words(question.name);
  if (question.op == ir::Op::Choose) {
    return question.words.empty() ? fmt::format("{} chooses {}{}:", who, why, about)
                                  : fmt::format("{}: {}", who, question.words);
  }
  std::string what = "Roll " + question.source;
  if (question.op == ir::Op::Draw) {
    what = question.source.empty() ? "Pick one at random"
                                   : "Draw a card from " + as_words(question.source);
  }
  return fmt::format("{}{}{}, for {}", who.empty() ? "" : who + ": ", what, about, why);
}

/// Commas part the throws if there are any, so that spaces can part the faces of each.
std::deque<std::string> throws_in(const std::string& line) {
  const char separator = line.find(',') == std::string::npos ? ' ' : ',';
  std::deque<std::string> throws;
  for (size_t start = 0; start < line.size();) {
    const size_t end = std::min(line.find(separator, start), line.size());
    const std::string_view one = trimmed(std::string_view(line).substr(start, end - start));
    if (!one.empty()) throws.emplace_back(one);
    start = end + 1;
  }
  return throws;
}

}  // namespace

bool Dialogue::is_ours(const Question& question) const {
  if (question.op == ir::Op::Choose && question.options.size() == 1) return false;
  // Dice that no one side may see are for Muster to roll, unless there is an umpire.
  return screen_.is_shared() ? question.audience != ir::kUmpireOnly
                             : may_hear(screen_.viewer(), question.audience);
}

void Dialogue::put(const Question& question) {
  if (!is_ours(question)) {
    session_->run_on();
    session_->answer_by_default();
    return;
  }
  if (!dice_ahead_.empty() && question.op == ir::Op::Roll &&
      question.audience == audience_of_dice_) {
    session_->answer(dice_ahead_.front());
    dice_ahead_.pop_front();
    return;
  }
  drop_spare_dice();
  screen_.hand_to(question.audience);
  screen_.show_news(false);
  if (question.op == ir::Op::Choose) screen_.show_facts_of_set_up();
  const Reply reply = [this, question](const std::string& line) { answer(question, line); };
  const std::string words = words_for(session_->program(), question);
  if (question.op == ir::Op::Roll) {
    ask(fmt::format("{} ({}; Enter lets Muster roll): ", words,
                    question.needs_faces ? "each die, as in 3+4" : "the total"),
        {.sort = Prompt::Sort::Roll,
         .words = words,
         .dice = question.source,
         .needs_faces = question.needs_faces},
        reply);
    return;
  }
  screen_.say(question.op == ir::Op::Choose ? words : words + ":");
  for (size_t at = 0; at < question.options.size(); ++at) {
    screen_.say(question.options[at],
                are_numbers(question) ? "  " : fmt::format("  {:>2}  ", at + 1));
  }
  Prompt asks{question.op == ir::Op::Choose ? Prompt::Sort::Choice : Prompt::Sort::Draw, words,
              question.options};
  if (question.policy_option) asks.usual = question.options[*question.policy_option];
  ask(asks.usual ? fmt::format("Which? (Enter for {}) ", *asks.usual)
                 : "Which? (Enter lets Muster draw) ",
      asks, reply);
}

void Dialogue::answer(const Question& question, const std::string& line) {
  const bool is_place = question.op != ir::Op::Roll && !are_numbers(question) && line.size() < 7 &&
                        std::ranges::all_of(line, is_digit);
  errand_.was_answered = true;
  if (line.empty()) {
    session_->answer_by_default();
  } else if (is_place) {
    session_->answer(std::stoul(line) - 1);
  } else if (std::ranges::count(question.options, line) > 0 || !obey_anywhere(line)) {
    if (question.op == ir::Op::Roll) {
      answer_with_dice(question, line);
    } else {
      session_->answer(line);
    }
  }
}

void Dialogue::answer_with_dice(const Question& question, const std::string& line) {
  const ir::Dice& dice = session_->program().dice[session_->game().question().instruction->subject];
  const std::deque<std::string> throws = throws_in(line);
  if (throws.size() < 2 || read_throw(dice, line)) {
    session_->answer(line);
    return;
  }
  dice_ahead_ = throws;
  audience_of_dice_ = question.audience;
}

void Dialogue::drop_spare_dice() {
  if (dice_ahead_.empty()) return;
  screen_.note(Note::Sort::Plain,
               fmt::format("These dice have not been used: {}.", fmt::join(dice_ahead_, ", ")));
  dice_ahead_.clear();
}

}  // namespace muster
