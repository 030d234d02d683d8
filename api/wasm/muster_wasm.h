/* What the JavaScript module needs beyond muster.h, whose conventions these follow. The two are
 * built together, so nothing here is promised. */
#ifndef MUSTER_WASM_H
#define MUSTER_WASM_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <muster.h>

extern "C" {

typedef struct muster_editor muster_editor;
typedef struct muster_umpire muster_umpire;

/* One game roll by roll, as text, JSON or CSV. A fault is among the document's diagnostics. */
MUSTER_API muster_status muster_run(const muster_ruleset* ruleset,
                                    const muster_game_options* options, const char* viewer,
                                    muster_document** document, muster_error** error);
/* The JSON of muster_odds, in which a result that repeats an earlier one has no outcomes or mean.
 * Its list "same_as" has the place of the one that does, for each. */
MUSTER_API muster_status muster_brief_odds(const muster_ruleset* ruleset,
                                           const muster_odds_options* options,
                                           muster_document** document, muster_error** error);
/* The text of a scenario that builds on a shipped ruleset. */
MUSTER_API muster_status muster_new_scenario(const char* system, muster_document** document,
                                             muster_error** error);
/* Its text is empty if what was pasted is no table. */
MUSTER_API muster_status muster_align_table(const char* pasted, muster_document** document,
                                            muster_error** error);
/* A file's text, as the compiler would read its bytes. */
MUSTER_API muster_status muster_read_text(const char* name, const char* bytes, size_t size,
                                          muster_document** document, muster_error** error);

/* A language server. It takes one message, and gives a JSON list of those to send back. */
MUSTER_API muster_status muster_editor_open(muster_editor** editor, muster_error** error);
/* Those that it can read without their being open. The list has each path, and then its text. */
MUSTER_API muster_status muster_editor_set_files(muster_editor* editor, const char* const* files,
                                                 muster_error** error);
MUSTER_API muster_status muster_editor_receive(muster_editor* editor, const char* message,
                                               const char** json, muster_error** error);
MUSTER_API void muster_editor_free(muster_editor* editor);

/* It plays a copy of the game. With no side, the screen is shared unless it `sees_all`. */
MUSTER_API muster_status muster_umpire_open(const muster_game* game, const char* side,
                                            int32_t sees_all, muster_umpire** umpire,
                                            muster_error** error);
/* These are the fields of a `Button`. */
MUSTER_API muster_status muster_umpire_press(muster_umpire* umpire, int32_t sort, const char* name,
                                             const char* const* values, size_t option,
                                             muster_error** error);
MUSTER_API muster_status muster_umpire_panel(muster_umpire* umpire, const char** json,
                                             muster_error** error);
MUSTER_API muster_status muster_umpire_log(muster_umpire* umpire, const char** json,
                                           muster_error** error);
MUSTER_API muster_status muster_umpire_save(muster_umpire* umpire, const char** text,
                                            muster_error** error);
MUSTER_API void muster_umpire_free(muster_umpire* umpire);
/* The odds that such a screen would show. */
MUSTER_API muster_status muster_prospects(const muster_game* game, const char* side,
                                          int32_t sees_all, muster_results** results,
                                          muster_error** error);
}
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
