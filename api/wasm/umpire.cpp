#include "services/umpire/umpire.h"

#include "api/c/game.h"
#include "api/c/results.h"
#include "api/wasm/muster_wasm.h"
#include "services/play/saved_game.h"
#include "services/umpire/panel.h"
#include "services/umpire/prospects.h"

using namespace muster;
using namespace muster::api;

struct muster_umpire : Handle<0x4D75556D> {
  muster_umpire(const muster_game& game, Viewer viewer)
      : session(*game.session), umpire(session, viewer) {}

  Session session;
  Umpire umpire;
  std::string given;
};

namespace {

template <class Body>
muster_status on_umpire(muster_umpire* umpire, muster_error** error, const Body& body) {
  return guarded(error, [&](const Sources*& sources) {
    sources = &present(umpire, "umpire").session.rules()->sources();
    body();
  });
}

template <class Write>
muster_status umpire_text(muster_umpire* umpire, const char** text, muster_error** error,
                          const Write& write) {
  return on_umpire(umpire, error, [&] {
    const char*& given = cleared(text, "text");
    umpire->given = write(umpire->session, umpire->umpire.page());
    given = umpire->given.c_str();
  });
}

}  // namespace

muster_status muster_umpire_open(const muster_game* game, const char* side, int32_t sees_all,
                                 muster_umpire** umpire, muster_error** error) {
  return guarded(error, [&](const Sources*& sources) {
    muster_umpire*& made = cleared(umpire, "umpire");
    const CompiledRules& rules = *present(game, "game").session->rules();
    sources = &rules.sources();
    made = new muster_umpire(*game, usual_viewer(rules, game->viewer(side), sees_all != 0));
  });
}

muster_status muster_umpire_press(muster_umpire* umpire, int32_t sort, const char* name,
                                  const char* const* values, size_t option, muster_error** error) {
  return on_umpire(umpire, error, [&] {
    demand(sort >= 0 && sort <= static_cast<int32_t>(Button::Sort::Redo), "sort", "is no button");
    umpire->umpire.press({static_cast<Button::Sort>(sort), std::string(text_of(name, "name")),
                          list_of(values), option});
  });
}

muster_status muster_umpire_panel(muster_umpire* umpire, const char** json, muster_error** error) {
  return umpire_text(umpire, json, error, [&](const Session& session, const Page& page) {
    return panel_as_json(session, page, umpire->umpire.is_shared());
  });
}

muster_status muster_umpire_log(muster_umpire* umpire, const char** json, muster_error** error) {
  return umpire_text(umpire, json, error, [](const Session& session, const Page& page) {
    return log_as_json(session, page.viewer);
  });
}

muster_status muster_umpire_save(muster_umpire* umpire, const char** text, muster_error** error) {
  return umpire_text(umpire, text, error,
                     [](const Session& session, const Page&) { return save_game(session); });
}

void muster_umpire_free(muster_umpire* umpire) { free_handle(umpire); }

muster_status muster_prospects(const muster_game* game, const char* side, int32_t sees_all,
                               muster_results** results, muster_error** error) {
  return guarded(error, [&](const Sources*& sources) {
    muster_results*& made = cleared(results, "results");
    const Session& session = *present(game, "game").session;
    sources = &session.rules()->sources();
    const Viewer viewer = usual_viewer(*session.rules(), game->viewer(side), sees_all != 0);
    made = new_results(prospects(session, viewer));
  });
}
