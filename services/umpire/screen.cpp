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

constexpr std::string_view kAboutToRead =
    "The rules are about to read these. Correct any, as in NAME = VALUE.";
constexpr size_t kMostFactsListed = 12;
/// Up to this many lines of news are shown whole.
constexpr size_t kFewLines = 12;

}  // namespace

void Screen::say(std::string_view text, std::string_view indent) { write(wrapped(indent, text)); }

void Screen::note(Note::Sort sort, const std::string& text, std::string_view advice,
                  std::string_view indent) {
  unfinished_.notes.push_back({sort, text});
  say(advice.empty() ? text : fmt::format("{} {}", text, advice), indent);
}

void Screen::show_lines(const std::vector<Journal::Line>& lines) {
  write(session_->journal().text(lines));
  unfinished_.news.insert(unfinished_.news.end(), lines.begin(), lines.end());
}

void Screen::call_over(int32_t side) {
  unfinished_.called.push_back(side);
  say(fmt::format("There is news for {0}. Type: as {0}",
                  session_->program().kinds[ir::kSideKind].entities[side]));
}

void Screen::end_page(std::string_view prompt, Prompt asks) {
  unfinished_.viewer = viewer_;
  unfinished_.asks = std::move(asks);
  unfinished_.prompt = printable(prompt);
  unfinished_.is_secret = viewer_ != usual_;
  pages_.push_back(std::exchange(unfinished_, {}));
}

void Screen::hand_to(int32_t audience) {
  const Viewer next = audience == ir::kUmpireOnly ? Viewer() : Viewer(audience);
  if (!is_shared() || next == viewer_) return;
  hand_back();
  if (audience == ir::kEveryone) return;
  const std::string taker =
      next ? session_->program().kinds[ir::kSideKind].entities[*next] : "an umpire";
  end_page(fmt::format("Hand the screen to {} alone, and then press Enter. ", taker),
           {Prompt::Sort::HandOver, taker});
  viewer_ = next;
  unseen_.try_emplace(viewer_, 0);
  show_briefings();
  show_news(true);
  if (session_->question()) show_own_piles();
}

void Screen::show_own_piles() {
  const ir::Program& program = session_->program();
  for (const Outline::Field& field : session_->rules()->outline().fields) {
    if (field.type.base != Type::Base::Pile) continue;
    for (const FieldOf pile : session_->places_of(field)) {
      const Reading reading = read_field(*session_, pile, viewer_);
      if (session_->knower_of(pile) != viewer_ || reading.cards.empty()) continue;
      note(Note::Sort::Plain,
           fmt::format("{}: {}", session_->title_of(pile), reading.text(program)), "", "  ");
    }
  }
}

void Screen::hand_back() {
  if (viewer_ == usual_) return;
  show_news(false);
  end_page("Press Enter to hide all of this. ", {Prompt::Sort::HandBack});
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
    note(Note::Sort::Briefing,
         (briefing.audience >= 0 ? "For " + sides[briefing.audience] + ": " : "") + briefing.text);
  }
}

void Screen::show_news(bool is_brief) {
  const Journal& journal = session_->journal();
  const size_t first = std::exchange(unseen_[viewer_], journal.size());
  std::vector<Journal::Line> all = journal.lines(viewer_, first);
  const auto is_in_hand =
      [step = step_name(session_->program(), session_->game().place(), session_->game().side()),
       &game = session_->game()](const Journal::Line& line) {
        return game.is_midway() && line.turn == game.turn() && line.step == step;
      };
  if (viewer_ != usual_) {
    // The side has seen what everyone has, but may need the dice and cards again to decide.
    auto seen = std::ssize(journal.lines(usual_, first)) -
                std::ssize(journal.lines(usual_, unseen_[usual_]));
    std::erase_if(all, [&](const Journal::Line& line) {
      return line.audience == ir::kEveryone && --seen >= 0 && !(line.is_chance && is_in_hand(line));
    });
  }
  std::vector<Journal::Line> shown;
  for (size_t at = 0; at < all.size(); ++at) {
    const bool has_sequel = at + 1 < all.size() && !all[at + 1].is_chance &&
                            all[at + 1].turn == all[at].turn && all[at + 1].step == all[at].step;
    if (!is_brief || !all[at].is_chance || has_sequel || all.size() <= kFewLines ||
        is_in_hand(all[at]))
      shown.push_back(all[at]);
  }
  show_lines(shown);
  if (const size_t left_out = all.size() - shown.size(); left_out > 0) {
    unfinished_.rolls_left_out += left_out;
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

std::string Screen::as_report(FieldOf fact) const {
  return session_->path_of(fact) + " = " +
         read_field(*session_, fact, viewer_).text(session_->program());
}

void Screen::show_facts_of_set_up() {
  if (!set_up_has_choices(*session_)) return;
  std::vector<FieldOf> facts = facts_before_next_choice(*session_, viewer_, usual_);
  std::erase_if(facts, [&](FieldOf fact) { return std::ranges::count(facts_listed_, fact) > 0; });
  if (!facts.empty()) say(kAboutToRead);
  for (const FieldOf fact : facts) {
    say(as_report(fact), "  ");
    facts_listed_.push_back(fact);
    unfinished_.facts.push_back(fact);
  }
}

void Screen::show_cues(const Cues& cues) {
  facts_listed_.clear();
  show_facts_of_set_up();
  const auto facts =
      set_up_has_choices(*session_) ? std::vector<const Outline::Field*>() : cues.facts;
  if (!facts.empty()) say(kAboutToRead);
  for (const Outline::Field* field : facts) {
    const std::vector<FieldOf> places = session_->places_of(*field);
    unfinished_.facts.insert(unfinished_.facts.end(), places.begin(), places.end());
    if (places.size() > kMostFactsListed) {
      say(fmt::format("{}, and so on for each {}", as_report(places.front()),
                      session_->program().kinds[field->kind].name),
          "  ");
      continue;
    }
    for (const FieldOf place : places) say(as_report(place), "  ");
  }
  unfinished_.events = cues.events;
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
