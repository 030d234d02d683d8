#include "api/c/game.h"

#include "api/c/best.h"
#include "api/c/document.h"
#include "api/c/options.h"
#include "api/c/results.h"
#include "api/c/ruleset.h"
#include "native/accelerators.h"
#include "runtime/ir/describe.h"
#include "services/play/from_here.h"
#include "services/play/saved_game.h"
#include "services/play/view.h"

using namespace muster;
using namespace muster::api;

namespace {

template <class Body>
muster_status on_game(muster_game* game, muster_error** error, const Body& body) {
  return guarded(error, [&](const Sources*& sources) {
    Session& session = *present(game, "game").session;
    sources = &session.rules()->sources();
    body(session);
  });
}

Texts& emptied(Texts& texts) {
  texts.clear();
  return texts;
}

SharedRules rest_of(const muster_game& game, const muster_look_ahead_options* from, uint64_t seed) {
  const muster_look_ahead_options asked =
      from == nullptr ? muster_look_ahead_options{} : read_options(from, "from");
  const Request more{.events = list_of(asked.events),
                     .facts = list_of(asked.facts),
                     .choices = list_of(asked.choices),
                     .given = asked.given == nullptr ? "" : asked.given,
                     .asks = list_of(asked.asks)};
  SharedRules rules = rules_from_here(*game.session, game.viewer(asked.viewer), more, seed);
  rules->demand_sound();
  return rules;
}

}  // namespace

muster_status muster_game_start(const muster_ruleset* ruleset, const muster_game_options* options,
                                muster_game** game, muster_error** error) {
  return guarded(error, [&](const Sources*& sources) {
    muster_game*& made = cleared(game, "game");
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    sources = &rules->sources();
    const muster_game_options asked =
        options == nullptr ? muster_game_options{} : read_options(options, "options");
    made = new muster_game(std::make_unique<Session>(rules, game_after(asked.seed, asked.skip),
                                                     asked.players_roll != 0));
  });
}

muster_status muster_game_clone(const muster_game* game, muster_game** copy, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_game*& made = cleared(copy, "copy");
    made = new muster_game(std::make_unique<Session>(*present(game, "game").session));
  });
}

muster_status muster_game_reseed(muster_game* game, uint64_t seed, uint64_t skip,
                                 muster_error** error) {
  return on_game(game, error, [&](Session& session) { session.reseed(game_after(seed, skip)); });
}

muster_status muster_game_save(muster_game* game, const char** text, muster_error** error) {
  return on_game(game, error, [&](const Session& session) {
    const char*& given = cleared(text, "text");
    given = emptied(game->given.of_state).keep(save_game(session));
  });
}

muster_status muster_game_load(const char* text, const muster_ruleset* likely, muster_game** game,
                               muster_error** error) {
  Sources saved;
  return guarded(error, [&](const Sources*& sources) {
    muster_game*& made = cleared(game, "game");
    sources = &saved;
    const Span whole = saved.add("saved game", std::string(text_of(text, "text")));
    made =
        new muster_game(load_game(saved, whole, native::accelerators(),
                                  likely == nullptr ? nullptr : present(likely, "likely").rules));
  });
}

muster_status muster_game_ruleset(const muster_game* game, muster_ruleset** ruleset,
                                  muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_ruleset*& made = cleared(ruleset, "ruleset");
    made = new muster_ruleset(present(game, "game").session->rules());
  });
}

void muster_game_free(muster_game* game) { free_handle(game); }

const muster_position* muster_game_position(muster_game* game) {
  return or_null(game, [&]() -> const muster_position* {
    const Game& played = game->session->game();
    const ir::Calendar& calendar = game->session->program().calendar;
    muster_position& position = game->given.position;
    if (position.turn != played.turn()) {
      const bool has_time = played.turn() > 0 && !calendar.turn_starts.empty();
      position.time =
          has_time ? emptied(game->given.of_position)
                         .keep(ir::describe_time(calendar, calendar.turn_starts[played.turn() - 1]))
                   : nullptr;
    }
    position.turn = played.turn();
    position.state = played.status() == Game::Status::Waiting ? MUSTER_ASKING : MUSTER_READY;
    if (game->session->is_over()) position.state = MUSTER_OVER;
    position.phase = played.place() == 0 ? "setup" : "finish";
    if (played.step() != nullptr) position.phase = played.step()->phase.c_str();
    position.side = game->side_name(played.side());
    return &position;
  });
}

muster_status muster_game_advance(muster_game* game, muster_until until, muster_error** error) {
  return on_game(game, error, [&](Session& session) {
    using Until = Session::Until;
    demand(until >= MUSTER_ONE_STEP && until <= MUSTER_THE_END, "until", "is not a place to stop");
    session.advance(std::array{Until::Step, Until::Turn, Until::News, Until::End}.at(until));
  });
}

muster_status muster_game_report(muster_game* game, const char* event, const char* const* values,
                                 muster_error** error) {
  return on_game(game, error, [&](Session& session) {
    session.report(text_of(event, "event"), list_of(values));
  });
}

muster_status muster_game_set_fact(muster_game* game, const char* path, const char* value,
                                   muster_error** error) {
  return on_game(game, error, [&](Session& session) {
    session.set_fact(text_of(path, "path"), text_of(value, "value"));
  });
}

muster_status muster_game_overrule(muster_game* game, const char* path, const char* value,
                                   muster_error** error) {
  return on_game(game, error, [&](Session& session) {
    session.overrule(text_of(path, "path"), text_of(value, "value"));
  });
}

muster_status muster_game_undo(muster_game* game, muster_error** error) {
  return on_game(game, error, [](Session& session) { session.undo(); });
}

const muster_question* muster_game_question(muster_game* game) {
  return or_null(game, [&]() -> const muster_question* {
    const std::optional<Session::Question> asked = game->session->question();
    if (!asked) return nullptr;
    Texts& texts = emptied(game->given.of_question);
    const muster_question_sort chance = asked->op == ir::Op::Roll ? MUSTER_ROLL : MUSTER_DRAW;
    game->given.question = {asked->op == ir::Op::Choose ? MUSTER_CHOICE : chance,
                            texts.keep(asked->name),
                            asked->source.empty() ? nullptr : texts.keep(asked->source),
                            texts.keep_if_any(asked->about),
                            game->side_name(asked->audience),
                            asked->audience == ir::kEveryone ? 0 : 1,
                            texts.keep_all(asked->options),
                            asked->options.size(),
                            asked->policy_option.value_or(0),
                            asked->words.empty() ? nullptr : texts.keep(asked->words)};
    return &game->given.question;
  });
}

muster_status muster_game_answer(muster_game* game, const char* answer, muster_error** error) {
  return on_game(game, error, [&](Session& session) {
    if (answer == nullptr) {
      session.answer_by_default();
    } else {
      session.answer(std::string_view(answer));
    }
  });
}

muster_status muster_game_answer_option(muster_game* game, size_t option, muster_error** error) {
  return on_game(game, error, [&](Session& session) { session.answer(option); });
}

muster_status muster_game_read(muster_game* game, const char* viewer, const char* path,
                               const muster_reading** reading, muster_error** error) {
  return on_game(game, error, [&](const Session& session) {
    const muster_reading*& given = cleared(reading, "reading");
    const Reading read = read_path(session, text_of(path, "path"), game->viewer(viewer));
    Texts& texts = emptied(game->given.of_reading);
    game->given.reading = {std::array{MUSTER_PLAIN, MUSTER_LAST_REVEALED, MUSTER_HIDDEN}.at(
                               static_cast<size_t>(read.sight)),
                           value_of(session.program(), read.format, read.value, texts)};
    game->given.reading.value.text = texts.keep(read.text(session.program()));
    given = &game->given.reading;
  });
}

muster_status muster_game_state(muster_game* game, const char* viewer, const char** json,
                                muster_error** error) {
  return on_game(game, error, [&](const Session& session) {
    const char*& given = cleared(json, "json");
    given = emptied(game->given.of_state).keep(state_as_json(session, game->viewer(viewer)));
  });
}

muster_status muster_game_next_line(muster_game* game, const char* viewer, size_t* cursor,
                                    const muster_line** line, muster_error** error) {
  return on_game(game, error, [&](const Session& session) {
    const muster_line*& given = cleared(line, "line");
    const Journal& journal = session.journal();
    const Viewer reader = game->viewer(viewer);
    size_t& next = present(cursor, "cursor");
    next = std::min(next, journal.size());
    while (next < journal.size() && !may_hear(reader, journal.audience(next))) ++next;
    if (next == journal.size()) return;
    Journal::Line heard = journal.line(next++);
    Texts& texts = emptied(game->given.of_line);
    game->given.line = {heard.channel == ir::Message::Channel::Told ? 1 : 0,
                        heard.turn,
                        texts.keep(std::move(heard.step)),
                        game->side_name(heard.audience),
                        heard.audience == ir::kEveryone ? 0 : 1,
                        texts.keep(std::move(heard.text))};
    given = &game->given.line;
  });
}

muster_status muster_game_simulate(muster_game* game, const muster_look_ahead_options* from,
                                   const muster_simulate_options* options, muster_results** results,
                                   muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_results*& made = cleared(results, "results");
    const muster_simulate_options asked = read_options(options, "options");
    simulate_into(made, *rest_of(present(game, "game"), from, asked.seed), asked);
  });
}

muster_status muster_game_odds(muster_game* game, const muster_look_ahead_options* from,
                               const muster_odds_options* options, muster_results** results,
                               muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_results*& made = cleared(results, "results");
    made = new_odds(*rest_of(present(game, "game"), from, 0), options);
  });
}

muster_status muster_game_best(muster_game* game, const muster_look_ahead_options* from,
                               const muster_best_options* options, muster_document** document,
                               muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    write_best_from(*present(game, "game").session, from, options, made);
  });
}
