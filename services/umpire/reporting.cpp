// Takes the players' reports of events and facts, and the umpire's rulings.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "services/umpire/dialogue.h"

namespace muster {
namespace {

bool is_read_in_play(const Session& session, const Outline::Field& fact) {
  return std::ranges::any_of(session.program().steps, [&](const ir::Step& step) {
    return !step.assumed &&
           std::ranges::any_of(step.function.code, [&](const ir::Instruction& load) {
             return load.op == ir::Op::Load && load.subject == fact.variable;
           });
  });
}

}  // namespace

const Outline::Event* Dialogue::find_event(const std::string& line) const {
  const std::vector<Outline::Event>& events = session_->rules()->outline().events;
  const auto found = std::ranges::find(
      events, trimmed(std::string_view(line).substr(0, line.find(':'))), &Outline::Event::name);
  return found == events.end() ? nullptr : &*found;
}

/// Values can follow as on the command line. Any that do not are asked for.
void Dialogue::report(const Outline::Event& event, const std::string& line) {
  demand_for_players(event);
  const size_t colon = line.find(':');
  const std::string given = colon == std::string::npos ? "" : line.substr(colon + 1);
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

void Dialogue::complete(const Outline::Event& event, const std::vector<std::string>& values) {
  const auto missing = std::ranges::find_if(event.parameters, [&](const Outline::Named& parameter) {
    return std::ranges::none_of(values, [&](const std::string& pair) {
      return trimmed(pair.substr(0, pair.find('='))) == parameter.name;
    });
  });
  if (missing == event.parameters.end()) {
    session_->report(event.name, values);
    return;
  }
  const Glossary& glossary = session_->rules()->glossary();
  ask(fmt::format("  {}, which is {}: ", as_words(missing->name), glossary.describe(missing->type)),
      {Prompt::Sort::Value, as_words(missing->name)},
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

/// Once the set-up is over, its requirements bind only the facts that are of no other use.
std::vector<Breach> Dialogue::objections_to_fact(const Move& fact) const {
  const CompiledRules& rules = *session_->rules();
  const FieldOf place{&rules.outline().fields[fact.subject], fact.about};
  if (session_->game().place() > 0 && is_read_in_play(*session_, *place.field)) return {};
  return breaches_by(rules, session_->game(), place, fact.value);
}

void Dialogue::set(const std::string& line) {
  constexpr std::string_view kOverrule = "overrule ";
  const bool is_ruling = line.starts_with(kOverrule);
  const size_t start = is_ruling ? kOverrule.size() : 0;
  const size_t sign = line.find('=');
  set(is_ruling ? Move::Sort::Overrule : Move::Sort::Fact,
      trimmed(line.substr(start, sign - start)), line.substr(sign + 1));
}

void Dialogue::set(Move::Sort sort, std::string_view path, std::string_view value) {
  const Move setting = session_->read_setting(sort, path, value);
  if (const auto breaches =
          sort == Move::Sort::Overrule ? std::vector<Breach>() : objections_to_fact(setting);
      !breaches.empty()) {
    refuse(breaches);
    screen_.note(Note::Sort::Plain, "Nothing has changed.", "To insist, put 'overrule' before it.");
    return;
  }
  if (!session_->question()) {
    session_->set_in_time(setting);
    return;
  }
  // The step is played again, so only what has come out differently is news.
  const std::vector<Journal::Line> before = session_->journal().lines(screen_.viewer());
  has_changed_game_ = true;
  session_->set_in_time(setting);
  std::vector<Journal::Line> news;
  auto old = before.begin();
  for (const Journal::Line& now : session_->journal().lines(screen_.viewer())) {
    if (old != before.end() && old->text == now.text) {
      ++old;
    } else {
      news.push_back(now);
    }
  }
  screen_.show_lines(news);
  screen_.forget_news_before(session_->journal().size());
}

}  // namespace muster
