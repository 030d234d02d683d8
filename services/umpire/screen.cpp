#include "services/umpire/screen.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/formats/layout.h"
#include "services/play/view.h"
#include "services/results/game_columns.h"

namespace muster {
namespace {

constexpr size_t kMostFactsListed = 12;
/// Up to this many lines of news are shown whole.
constexpr size_t kFewLines = 12;

}  // namespace

void Screen::say(std::string_view text, std::string_view indent) { write(wrapped(indent, text)); }

void Screen::end_page(std::string_view prompt) {
  unfinished_.prompt = printable(prompt);
  unfinished_.is_secret = viewer_ != usual_;
  pages_.push_back(std::exchange(unfinished_, {}));
}

void Screen::hand_to(int32_t audience) {
  const Viewer next = audience == ir::kUmpireOnly ? Viewer() : Viewer(audience);
  if (!is_shared() || next == viewer_) return;
  hand_back();
  if (audience == ir::kEveryone) return;
  end_page(
      fmt::format("Hand the screen to {} alone, and then press Enter. ",
                  next ? session_->program().kinds[ir::kSideKind].entities[*next] : "an umpire"));
  viewer_ = next;
  unseen_.try_emplace(viewer_, 0);
  show_briefings();
  show_news(true);
}

void Screen::hand_back() {
  if (viewer_ == usual_) return;
  show_news(false);
  end_page("Press Enter to hide all of this. ");
  viewer_ = usual_;
  unfinished_.starts_afresh = true;
  show_news(true);
}

void Screen::show_briefings() {
  for (const Briefing& briefing : session_->rules()->compilation().briefings) {
    const auto number =
        static_cast<int32_t>(&briefing - session_->rules()->compilation().briefings.data());
    if (!may_hear(viewer_, briefing.audience) || std::exchange(is_briefed_[number], true)) continue;
    const auto& sides = session_->program().kinds[ir::kSideKind].entities;
    say((briefing.audience >= 0 ? "For " + sides[briefing.audience] + ": " : "") + briefing.text);
  }
}

void Screen::show_news(bool is_brief) {
  const Journal& journal = session_->journal();
  const std::vector<Journal::Line> all =
      journal.lines(viewer_, std::exchange(unseen_[viewer_], journal.size()));
  std::vector<Journal::Line> shown;
  for (size_t at = 0; at < all.size(); ++at) {
    const bool has_sequel = at + 1 < all.size() && !all[at + 1].is_chance &&
                            all[at + 1].turn == all[at].turn && all[at + 1].step == all[at].step;
    if (!is_brief || !all[at].is_chance || has_sequel || all.size() <= kFewLines)
      shown.push_back(all[at]);
  }
  write(journal.text(shown));
  if (const size_t left_out = all.size() - shown.size(); left_out > 0) {
    say(fmt::format("({} more roll{} in the 'log'.)", left_out, left_out == 1 ? " is" : "s are"),
        "  ");
  }
}

bool Screen::has_news_since(size_t line) const {
  const Journal& journal = session_->journal();
  for (; line < journal.size(); ++line) {
    // On a shared screen, a side has to be called over for its own news.
    const bool is_heard = is_shared() || may_hear(viewer_, journal.audience(line));
    if (is_heard && journal.channel(line) == ir::Message::Channel::Told) return true;
  }
  return false;
}

void Screen::forget_news_before(size_t line) {
  for (auto& [viewer, unseen] : unseen_) unseen = std::min(unseen, line);
  unseen_[viewer_] = line;
}

void Screen::show_state() {
  const ir::Program& program = session_->program();
  const auto show = [&](int32_t kind, int32_t entity, const std::string& owner) {
    std::vector<std::string> values;
    for (const Outline::Field& field : session_->rules()->outline().fields) {
      if (field.kind != kind || field.role == Outline::Field::Role::Fixed) continue;
      const Reading reading = read_field(*session_, {&field, entity}, viewer_);
      if (reading.sight == Reading::Sight::Hidden && !reading.is_pile) continue;
      values.push_back(
          fmt::format("{} {}{}", field.name, reading.text(program),
                      reading.sight == Reading::Sight::LastRevealed ? " when last seen" : ""));
    }
    if (!values.empty()) say(fmt::format("{}{}", owner, fmt::join(values, "; ")), "  ");
  };
  show(ir::kNoId, 0, "");
  for (int32_t kind = 0; kind < std::ssize(program.kinds); ++kind) {
    for (int32_t entity = 0; entity < program.kinds[kind].size(); ++entity) {
      if (session_->exists(kind, entity))
        show(kind, entity, program.kinds[kind].entities[entity] + ": ");
    }
  }
}

void Screen::show_cues(const Cues& cues) {
  const ir::Program& program = session_->program();
  if (!cues.facts.empty())
    say("The rules are about to read these. Correct any, as in NAME = VALUE.");
  for (const Outline::Field* field : cues.facts) {
    std::vector<std::string> lines;
    for (int32_t entity = 0;
         entity < (field->kind == ir::kNoId ? 1 : program.kinds[field->kind].size()); ++entity) {
      if (field->kind != ir::kNoId && !session_->exists(field->kind, entity)) continue;
      lines.push_back(session_->path_of({field, entity}) + " = " +
                      read_field(*session_, {field, entity}, viewer_).text(program));
    }
    if (lines.size() > kMostFactsListed) {
      lines = {
          fmt::format("{}, and so on for each {}", lines.front(), program.kinds[field->kind].name)};
    }
    for (const std::string& line : lines) say(line, "  ");
  }
  std::vector<std::string> names;
  names.reserve(cues.events.size());
  for (const Outline::Event* event : cues.events) names.push_back("'" + event->name + "'");
  if (!names.empty())
    say(fmt::format("Has anything happened on the table? Type {}, or press Enter.", listed(names)));
}

void Screen::show_measures() {
  const ir::Program& program = session_->program();
  for (const GameColumn& column : game_columns(program)) {
    const ir::Measure& measure = program.measures[column.measure];
    if (measure.timing != ir::Measure::Timing::AtEnd) continue;
    const int32_t value = session_->game().slots(measure.variable)[column.slot];
    say(column.title + ": " + ir::describe(program, program.formats[measure.format], value), "  ");
  }
}

std::string Screen::describe_position() const {
  const Game& game = session_->game();
  if (session_->is_over()) return "the end";
  const std::string step = step_name(session_->program(), game.place(), game.side());
  return ir::describe_turn(session_->program(), game.turn()) + (step.empty() ? "" : ", " + step);
}

}  // namespace muster
