#include "services/play/saved_game.h"

#include <algorithm>

#include "services/play/view.h"
#include "services/rules/digest.h"
#include "services/rules/packing.h"

namespace muster {
namespace {

using ir::Op;
using Sort = Move::Sort;
using By = Move::By;

constexpr std::array kSorts{"step",   "event",  "fact",   "overrule",
                            "answer", "chance", "reseed", "undo"};
constexpr std::array kAnswerers{"players", "players, by total", "default"};

/// A value as words and as its number. The number settles which of two entities of one name it is.
Json spelt(std::string text, int32_t code) {
  return {std::move(text), code == ir::kNone ? Json() : Json(code)};
}

void add_question(const Session& session, const Move& move, Json& entry) {
  const ir::Program& program = session.program();
  const ir::Instruction& asked = *move.instruction;
  if (asked.op == Op::Choose) {
    entry["choice"] = program.choices[asked.subject].name;
  } else {
    entry["rule"] = program.messages[move.subject].parts.front().text;
    if (const auto about = session.spell_subject(move.subject, move.about)) entry["about"] = *about;
    if (asked.op == Op::Roll) entry["dice"] = program.dice[asked.subject].name();
  }
  if (move.sort == Sort::Answer) entry["by"] = kAnswerers.at(static_cast<size_t>(move.by));
  // The chance that follows has the result of dice that were left to Muster.
  if (move.sort == Sort::Chance || move.by != By::Default || asked.op == Op::Choose) {
    entry["result"] = spelt(session.spell(asked, move.value), move.value);
  }
}

Json move_as_json(const Session& session, const Move& move) {
  const CompiledRules& rules = *session.rules();
  const MoveDetails& details = session.details(move);
  Json entry{{"do", kSorts.at(static_cast<size_t>(move.sort))}};
  if (move.sort == Sort::Step) {
    entry["turn"] = move.about;
    entry["phase"] =
        move.value == 0 ? "setup" : step_name(session.program(), move.value, move.subject);

  } else if (move.sort == Sort::Event) {
    const Outline::Event& event = rules.outline().events[move.subject];
    entry["name"] = event.name;
    entry["values"] = Json::object();
    for (size_t at = 0; at < event.parameters.size(); ++at) {
      const Outline::Named& parameter = event.parameters[at];
      entry["values"][parameter.name] =
          spelt(rules.spell(parameter.type, details.arguments[at]), details.arguments[at]);
    }
  } else if (move.sort == Sort::Fact || move.sort == Sort::Overrule) {
    const Outline::Field& field = rules.outline().fields[move.subject];
    entry["name"] = field.name;
    if (field.kind != ir::kNoId) {
      const ir::Kind& kind = session.program().kinds[field.kind];
      entry["kind"] = kind.name;
      entry["of"] = spelt(kind.entities[move.about], move.about);
    }
    entry["value"] = spelt(rules.spell(field.type, move.value), move.value);
  } else if (move.sort == Sort::Reseed) {
    entry.update({{"seed", details.seed.seed}, {"game", details.seed.number}});
  } else if (move.sort == Sort::Undo) {
    entry["what"] = details.undone;
  } else {
    add_question(session, move, entry);
  }
  if (!move.opens_call && move.sort <= Sort::Answer) entry["runs_on"] = true;
  return entry;
}

/// Every value that can change, which a replay has to arrive at.
Json position_as_json(const Session& session) {
  const ir::Program& program = session.program();
  Json position = Json::object();
  for (const Outline::Field& field : session.rules()->outline().fields) {
    if (field.role == Outline::Field::Role::Fixed) continue;
    const bool is_track = field.kind == ir::kNoId;
    Json& values =
        position[is_track ? field.name : program.kinds[field.kind].name + "." + field.name] =
            Json::array();
    for (int32_t entity = 0; entity < (is_track ? 1 : program.kinds[field.kind].size()); ++entity) {
      values.push_back(read_field(session, {&field, entity}, std::nullopt).text(program));
    }
  }
  return position;
}

/// The journal asks for something that the game does not offer at that point.
struct Misfit : std::exception {};

class Replay {
 public:
  explicit Replay(Session& session) : session_(&session), rules_(session.rules().get()) {}

  void make(const Json& entry) {
    const auto sort = named<Sort>(kSorts, entry.at("do"));
    Move move{.sort = sort, .opens_call = sort != Sort::Undo && !entry.contains("runs_on")};
    MoveDetails details;
    const Game::Status status = session_->game().status();
    demand(sort != Sort::Chance && (sort > Sort::Overrule || status == Game::Status::Going));
    if (sort == Sort::Event) read_event(entry, move, details);
    if (sort == Sort::Fact || sort == Sort::Overrule) read_setting(entry, move);
    if (sort == Sort::Answer) read_answer(entry, move);
    if (sort == Sort::Reseed) details.seed = {entry.at("seed"), entry.at("game")};
    if (sort == Sort::Undo) details.undone = entry.at("what");
    session_->apply(move, details);
  }

 private:
  static void demand(bool holds) {
    if (!holds) throw Misfit();
  }

  template <class Enum>
  static Enum named(const auto& names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    demand(found != names.end());
    return static_cast<Enum>(found - names.begin());
  }

  static int32_t code_in(const Json& value) {
    return value.at(1).is_null() ? ir::kNone : value.at(1).get<int32_t>();
  }

  int32_t read(const Json& value, const Type& type) const {
    // Texts are numbered as the compiler meets them, which a later release may do in another order.
    if (type.base == Type::Base::Text && !value.at(1).is_null()) {
      return rules_->glossary().read(value.at(0).get<std::string>(), type, "This");
    }
    const int32_t code = code_in(value);
    demand(code >= ir::kFirstWord ? type.storage().contains(code) : type.range.contains(code));
    demand(type.base != Type::Base::Entity || code < rules_->program().kinds[type.subject].size());
    return code;
  }

  void read_event(const Json& entry, Move& move, MoveDetails& details) const {
    const std::vector<Outline::Event>& events = rules_->outline().events;
    const auto event =
        std::ranges::find(events, entry.at("name").get<std::string>(), &Outline::Event::name);
    demand(event != events.end());
    move.subject = static_cast<int32_t>(event - events.begin());
    for (const Outline::Named& parameter : event->parameters) {
      details.arguments.push_back(read(entry.at("values").at(parameter.name), parameter.type));
    }
  }

  void read_setting(const Json& entry, Move& move) const {
    const std::vector<Outline::Field>& fields = rules_->outline().fields;
    const auto field = std::ranges::find_if(fields, [&](const Outline::Field& each) {
      return entry.at("name") == each.name &&
             entry.value("kind", "") ==
                 (each.kind == ir::kNoId ? "" : rules_->program().kinds[each.kind].name);
    });
    demand(field != fields.end() && field->role != Outline::Field::Role::Fixed &&
           field->type.base != Type::Base::Pile);
    move.subject = static_cast<int32_t>(field - fields.begin());
    if (field->kind != ir::kNoId)
      move.about = read(entry.at("of"), rules_->glossary().entity_type(field->kind));
    move.value = read(entry.at("value"), field->type);
  }

  void read_answer(const Json& entry, Move& move) const {
    demand(session_->game().status() == Game::Status::Waiting);
    const Game::Question asked = session_->game().question();
    move.instruction = asked.instruction;
    move.by = named<By>(kAnswerers, entry.at("by"));
    move.value = move.by == By::Default ? asked.policy_answer : code_in(entry.at("result"));
    demand(move.by == By::Default || std::ranges::count(asked.options, move.value) > 0);
  }

  Session* session_;
  const CompiledRules* rules_;
};

/// A text's code is the compiler's own affair, so entries are compared by their words.
Json without_codes(Json entry) {
  if (entry.is_array() && !entry.empty()) return entry.front();
  if (entry.is_object()) {
    for (Json& part : entry) part = without_codes(part);
  }
  return entry;
}

void replay(Session& session, const Json& saved, Span where) {
  const Json& journal = saved.at("journal");
  const auto parting = [&](size_t at, const std::string& how) {
    return Mistake(
        Code::BadSavedGame, where,
        "This game cannot be played again as it was saved. Entry {} of its journal is {}, "
        "but {}",
        at + 1, at < journal.size() ? json_line(journal[at]) : "missing", how);
  };
  Replay replay(session);
  for (size_t at = 0; at < journal.size() || at < session.moves().size(); ++at) {
    try {
      if (at == session.moves().size()) replay.make(journal[at]);
    } catch (const Misfit&) {
      throw parting(at, "the rules do not allow that there.");
    } catch (const Stopped& stopped) {
      throw parting(at, fmt::format("the rules stop it: {}", stopped.what()));
    }
    const Json made = move_as_json(session, session.moves()[at]);
    if (at >= journal.size() || without_codes(made) != without_codes(journal[at])) {
      throw parting(at, fmt::format("the rules now give {}.", json_line(made)));
    }
  }
  const Json position = position_as_json(session);
  for (const auto& [name, values] : saved.at("position").items()) {
    if (!position.contains(name) || position[name] != values) {
      throw Mistake(Code::BadSavedGame, where,
                    "This game cannot be played again as it was saved: '{}' comes out differently.",
                    name);
    }
  }
}

}  // namespace

std::string save_game(const Session& session) {
  Json saved{{"muster_saved_game", kSavedGameVersion}, {"ruleset", session.program().title},
             {"seed", session.first_id().seed},        {"game", session.first_id().number},
             {"players_roll", session.players_roll()}, {"journal", Json::array()},
             {"position", position_as_json(session)},  {"rules", pack_rules(*session.rules())}};
  Json& journal = saved["journal"];
  for (const Move& move : session.moves()) journal.push_back(move_as_json(session, move));
  const std::string check = digest_of(json_line(saved));
  saved["check"] = check;
  return json_text(saved);
}

std::unique_ptr<Session> load_game(const Sources& sources, Span text,
                                   const Accelerators& accelerators, const SharedRules& known) {
  Json saved = parse_json(sources, text, "a saved game");
  const Span start{text.file, text.begin, text.begin};
  if (!saved.contains("muster_saved_game"))
    throw Mistake(Code::BadSavedGame, start, "This is not a saved game.");
  try {
    if (saved["muster_saved_game"].get<int64_t>() > kSavedGameVersion) {
      throw Mistake(
          Code::BadSavedGame, start,
          "This game was saved in format {} by a newer Muster. This one opens up to format {}.",
          saved["muster_saved_game"].get<int64_t>(), kSavedGameVersion);
    }
    const Json check = saved.at("check");
    saved.erase("check");
    if (check != digest_of(json_line(saved))) {
      throw Mistake(Code::BadSavedGame, start,
                    "This saved game is damaged, or has been edited: its check does not match.");
    }
    const SharedRules rules = known && pack_rules(*known) == saved.at("rules")
                                  ? known
                                  : SharedRules(unpack_rules(saved.at("rules"), {}, accelerators));
    if (!rules->is_sound() || rules->compilation().unplayable) {
      const Diagnostic first = rules->is_sound()
                                   ? rules->compilation().unplayable.value_or(Diagnostic{})
                                   : rules->compilation().diagnostics.front();
      throw Mistake(Code::BadSavedGame, start, "The rules in this saved game cannot be played: {}",
                    first.message);
    }
    auto session = std::make_unique<Session>(rules, GameId{saved.at("seed"), saved.at("game")},
                                             saved.at("players_roll").get<bool>());
    replay(*session, saved, start);
    return session;
  } catch (const Json::exception&) {
    throw Mistake(Code::BadSavedGame, start,
                  "This saved game is damaged: parts of it are missing or changed.");
  }
}

}  // namespace muster
