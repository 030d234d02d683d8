/* Muster: compile the scenario rules of tabletop wargames, then simulate, solve, query or play
 * them.
 *
 * Errors. A function that can fail returns a status. If that is not MUSTER_OK and `error` is not
 * NULL, *error receives a description that the caller frees. Arguments are always checked.
 *
 * Ownership. What a function gives through a handle's `**` is the caller's to free, and freeing
 * NULL does nothing. Handles can be freed in any order. Texts and structs belong to the handle that
 * gave them, and live as long as it does, except that a game's last only until the same function is
 * next called on it, with saving and reading its state counted as one. Muster keeps no pointer that
 * it is passed.
 *
 * Threads. Rulesets, results, documents and queries can be used by any number of threads at once,
 * and a game by one at a time. Callbacks run on the calling thread. Compiling needs up to 2 MB of
 * stack.
 *
 * Texts are UTF-8 and end in a zero. Values are spelt as in a roster: "yes", "15cm", "Confederate".
 * A list of texts ends in NULL, and NULL is an empty list.
 *
 * Compatibility. A struct of options starts with its own size, and zero is every field's default.
 * Structs of both sorts may gain fields at the end, so lists are read through functions that take
 * an index and return NULL past the end.
 */
#ifndef MUSTER_H
#define MUSTER_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MUSTER_API __attribute__((visibility("default")))

typedef struct muster_error muster_error;
typedef struct muster_ruleset muster_ruleset;
typedef struct muster_results muster_results;
typedef struct muster_document muster_document;
typedef struct muster_query muster_query;
typedef struct muster_game muster_game;

/* Such as "0.1.0". */
MUSTER_API const char* muster_version(void);

/* Errors ------------------------------------------------------------------------------------- */

typedef int32_t muster_status;
enum {
  MUSTER_OK = 0,
  /* The call itself is wrong, such as a NULL where a handle is needed. */
  MUSTER_MISUSE = 1,
  /* The rules do not compile. */
  MUSTER_BAD_RULES = 2,
  /* A name, a value, a saved game or a shard is not acceptable. Nothing has changed. */
  MUSTER_BAD_INPUT = 3,
  /* The rules stop play: a requirement is not met, or something cannot be carried out. */
  MUSTER_FAULT = 4,
  MUSTER_CANCELLED = 5,
  /* MUSTER_JIT was asked for, and LLVM cannot be loaded or was left out of this build. */
  MUSTER_NO_JIT = 6,
  /* There is no more memory, or no more threads. */
  MUSTER_EXHAUSTED = 7,
  /* A bug in Muster. */
  MUSTER_INTERNAL = 8
};

typedef int32_t muster_severity;
enum { MUSTER_ERROR = 0, MUSTER_WARNING = 1, MUSTER_NOTE = 2 };

/* A note belongs to the error or the warning before it. */
typedef struct muster_diagnostic {
  muster_severity severity;
  const char* message;
  /* NULL if it has no place. Lines and columns count characters from 1, and the end is exclusive.
   */
  const char* file;
  uint32_t line;
  uint32_t column;
  uint32_t end_line;
  uint32_t end_column;
  /* Such as "unknown-name". docs/diagnostics.md lists them. */
  const char* code;
} muster_diagnostic;

/* All of its diagnostics, as the command line prints them. */
MUSTER_API const char* muster_error_text(const muster_error* error);
MUSTER_API const muster_diagnostic* muster_error_diagnostic(const muster_error* error,
                                                            size_t index);
MUSTER_API void muster_error_free(muster_error* error);

/* Rulesets ----------------------------------------------------------------------------------- */

/* Gives the bytes of a ruleset or a roster and sets *size, or gives NULL if there is no such file.
 * The path is relative to the file that asks. The bytes have to last until the next call. */
typedef const char* (*muster_loader)(void* user, const char* path, size_t* size);

typedef struct muster_compile_options {
  size_t size;
  /* A path, or a name such as "cwb/gettysburg". With `text`, it is what that text is called. */
  const char* ruleset;
  const char* text;
  /* From muster_ruleset_pack, in place of both. It takes no more mods or rosters. */
  const char* packed;

  /* With a loader or a text, no file is read but those on the search path. */
  muster_loader loader;
  void* user;
  /* Folders to search before MUSTER_PATH and the shipped rulesets. */
  const char* const* search_path;

  /* Each is spelt as for the command line's --mod, --set, --roster, --event, --fact, --choose and
   * --given. Events and facts are assumptions for simulating and solving, which a game ignores. */
  const char* const* mods;
  const char* const* settings;
  const char* const* rosters;
  const char* const* events;
  const char* const* facts;
  const char* const* choices;
  const char* given;

  /* Caps the JIT's vectors at 4, 8 or 16 lanes. */
  uint32_t vector_width;
  /* If it is not 0, MUSTER_PATH and the shipped rulesets are left off the search path. */
  uint32_t only_search_path;

  /* Measures in place of the ruleset's own, each spelt as for --ask. With no ruleset, text or
   * packed rules, they are about dice alone. */
  const char* const* asks;
} muster_compile_options;

MUSTER_API muster_status muster_compile(const muster_compile_options* options,
                                        muster_ruleset** ruleset, muster_error** error);
MUSTER_API void muster_ruleset_free(muster_ruleset* ruleset);

MUSTER_API const muster_diagnostic* muster_ruleset_warning(const muster_ruleset* ruleset,
                                                           size_t index);
/* Its sides, settings, kinds, events, choices, measures and queries, as `muster describe` gives
 * them. */
MUSTER_API muster_status muster_ruleset_describe(const muster_ruleset* ruleset, const char** json,
                                                 muster_error** error);
/* The rules with every file that they use, as one text that compiles anywhere. */
MUSTER_API muster_status muster_ruleset_pack(const muster_ruleset* ruleset, const char** packed,
                                             muster_error** error);

/* Values and columns ------------------------------------------------------------------------- */

/* As a number, a distance is in its own unit, a duration in minutes, a time in minutes since the
 * midnight that starts the first day, no and yes are 0 and 1, and a word, a text or an entity is
 * its place in a list. The words of a quantity, as in "cm or flyer", count from MUSTER_FIRST_WORD.
 * None is NaN, or the lowest number of a signed integer type. */
#define MUSTER_FIRST_WORD 1000000001

typedef int32_t muster_sort;
enum { MUSTER_NONE = 0, MUSTER_YES_NO = 1, MUSTER_QUANTITY = 2, MUSTER_WORD = 3 };

typedef struct muster_value {
  muster_sort sort;
  double number;
  const char* text;
} muster_value;

typedef int32_t muster_cell_type;
enum { MUSTER_INT32 = 0, MUSTER_INT64 = 1, MUSTER_FLOAT64 = 2, MUSTER_UINT8 = 3 };

typedef struct muster_column {
  const char* name;
  muster_cell_type type;
  muster_sort sort;
  /* Whether it can hold none. */
  int32_t optional;
  /* That of a distance, or NULL. */
  const char* unit;
  const char* const* words;
  size_t word_count;
} muster_column;

/* Simulating and solving --------------------------------------------------------------------- */

/* All give the same results. Only the JIT loads LLVM, and MUSTER_AUTO uses it where it saves time.
 */
typedef int32_t muster_engine;
enum { MUSTER_AUTO = 0, MUSTER_JIT = 1, MUSTER_INTERPRETER = 2 };

/* MUSTER_ROLLS plays each game. MUSTER_OUTCOMES solves each independent part of the rules once, and
 * draws only the results. It uses no engine, and gives other games for a seed. Rules that do not
 * split are MUSTER_BAD_INPUT, and those in which any game can fault are MUSTER_FAULT. */
typedef int32_t muster_method;
enum { MUSTER_ROLLS = 0, MUSTER_OUTCOMES = 1 };

/* Called every few hundredths of a second. Returning 0 cancels the work. */
typedef int32_t (*muster_progress)(void* user, uint64_t done, uint64_t total);

/* The next few games that meet the ruleset's `given`, in order. Game i has the number numbers[i],
 * and its value for column c is values[c * count + i]. Returning 0 cancels the rest. */
typedef int32_t (*muster_take_games)(void* user, size_t count, const uint64_t* numbers,
                                     const double* values);
/* There is a column for each measure and subject, and for each turn of an `each turn` measure. */
MUSTER_API const muster_column* muster_ruleset_game_column(const muster_ruleset* ruleset,
                                                           size_t index);

typedef struct muster_simulate_options {
  size_t size;
  uint64_t games;
  /* The command line's default seed is 1. */
  uint64_t seed;
  /* The number of games before the first, which is game 1 if this is 0. */
  uint64_t skip;
  /* 0 is one for each core. */
  uint32_t threads;
  muster_engine engine;
  muster_progress progress;
  muster_take_games take_games;
  void* user;
  muster_method method;
} muster_simulate_options;

/* After MUSTER_CANCELLED, *results has the unbroken range of games that finished, or is NULL. */
MUSTER_API muster_status muster_simulate(const muster_ruleset* ruleset,
                                         const muster_simulate_options* options,
                                         muster_results** results, muster_error** error);

typedef struct muster_odds_options {
  size_t size;
  int32_t fractions;
  /* The most positions to hold at once. 0 is 500,000. */
  uint64_t max_states;
  muster_progress progress;
  void* user;
  /* If it is not 0, what is too large to solve is sampled. muster_diff always does that. */
  int32_t or_sample;
  /* These are for that sample. 0 games is 1,000,000, and the command line's default seed is 1. */
  uint64_t games;
  uint64_t seed;
} muster_odds_options;

/* The options can be NULL. Without `or_sample`, what is too large to solve is left out, with a
 * warning. */
MUSTER_API muster_status muster_odds(const muster_ruleset* ruleset,
                                     const muster_odds_options* options, muster_results** results,
                                     muster_error** error);

/* Adds up a list of simulations that were written as JSON. Each gap gets a warning. */
MUSTER_API muster_status muster_merge(const char* const* shards, muster_results** results,
                                      muster_error** error);

typedef struct muster_distribution {
  const char* measure;
  /* These are NULL where there is none. */
  const char* subject;
  const char* side;
  /* 0 unless the measure is taken each turn. */
  int32_t turn;
  /* Over the games that have a number, or NaN. */
  double mean;
  /* 1 if it was solved, and 0 if it is counted from a sample of games. */
  int32_t is_exact;
} muster_distribution;

typedef struct muster_outcome {
  muster_value value;
  double probability;
  uint64_t count;
  /* Such as "5/12", if fractions were asked for. */
  const char* fraction;
} muster_outcome;

typedef int32_t muster_format;
enum { MUSTER_TEXT = 0, MUSTER_JSON = 1, MUSTER_CSV = 2, MUSTER_HTML = 3 };

MUSTER_API const muster_distribution* muster_results_distribution(const muster_results* results,
                                                                  size_t index);
/* In ascending order, with none last. */
MUSTER_API const muster_outcome* muster_results_outcome(const muster_results* results,
                                                        size_t distribution, size_t index);
MUSTER_API const muster_diagnostic* muster_results_warning(const muster_results* results,
                                                           size_t index);
/* Just as the command line writes them. */
MUSTER_API muster_status muster_results_write(const muster_results* results, muster_format format,
                                              const char** text, muster_error** error);
MUSTER_API void muster_results_free(muster_results* results);

/* Jobs that give a document ------------------------------------------------------------------ */

typedef struct muster_sweep_options {
  size_t size;
  /* Each is NAME=FROM..TO or NAME=A,B,C, of a setting, a choice, a roster field or a table cell.
   * Every combination is a run. One that faults is left out, with a warning. */
  const char* const* ranges;
  /* With this the runs are simulated, and otherwise they are solved. It takes no `take_games`. */
  const muster_simulate_options* simulate;
  /* It can be NULL. In either, progress is that of the whole sweep. */
  const muster_odds_options* odds;
} muster_sweep_options;

/* Text, JSON or CSV. */
MUSTER_API muster_status muster_sweep(const muster_ruleset* ruleset,
                                      const muster_sweep_options* options,
                                      muster_document** document, muster_error** error);

/* Compares the odds, as text, JSON or CSV. What either side cannot solve is sampled on both, and a
 * warning says why. If `before` is NULL, that is `after` without its mods, settings and choices.
 * The options can be NULL. */
MUSTER_API muster_status muster_diff(const muster_ruleset* before, const muster_ruleset* after,
                                     const muster_odds_options* options, muster_document** document,
                                     muster_error** error);

typedef struct muster_tune_options {
  size_t size;
  /* What to vary, as the ranges of a sweep. */
  const char* const* ranges;
  /* The question. It can be NULL for rules that were compiled with one. */
  const char* ask;
  /* Such as "50%", "1/2", "12" or "2 PM". */
  const char* target;
  /* How many of the nearest runs to give. With 0 that is five in text, and all of them otherwise.
   */
  uint64_t top;
  /* For the runs that can be solved, and for the rest. Either can be NULL, which for the second is
   * at most 1,000,000 games of seed 1. Their own callbacks are not used, and the games are rolled.
   */
  const muster_odds_options* odds;
  const muster_simulate_options* simulate;
  muster_progress progress;
  void* user;
} muster_tune_options;

/* The values that bring a chance or a mean nearest to a target, as text, JSON or CSV. After
 * MUSTER_CANCELLED, *document has the nearest so far, or is NULL. */
MUSTER_API muster_status muster_tune(const muster_ruleset* ruleset,
                                     const muster_tune_options* options, muster_document** document,
                                     muster_error** error);
/* The nearest run of a tuning as the text of a mod, which lasts as long as the document. No file is
 * written. With the path that it is to be saved at, it says what it is for. That can be NULL. */
MUSTER_API muster_status muster_document_mod(const muster_document* document, const char* path,
                                             const char** text, muster_error** error);

typedef struct muster_best_options {
  size_t size;
  const char* side;
  /* The goal, which is a chance or a mean. Just one of these is not NULL. */
  const char* maximise;
  const char* minimise;
  /* Whether the other sides do their best to spoil it, and do not follow their policies. */
  int32_t replies;
  /* If any choices are listed, the side leaves its others to their policies. */
  const char* const* only;
  /* It can be NULL. Here max_states counts every position, and 0 is 2,000,000. */
  const muster_odds_options* odds;
} muster_best_options;

/* One side's best choices, as text, JSON or CSV. If they would depend on a secret, or have too many
 * positions, that is MUSTER_BAD_INPUT with the code "unsolved". */
MUSTER_API muster_status muster_best(const muster_ruleset* ruleset,
                                     const muster_best_options* options, muster_document** document,
                                     muster_error** error);

typedef struct muster_report_options {
  size_t size;
  /* These are for sampling what cannot be solved in a moment. 0 games is 1,000,000. */
  uint64_t games;
  uint64_t seed;
  muster_progress progress;
  void* user;
} muster_report_options;

/* The odds as HTML, with what any mods change. The options can be NULL. */
MUSTER_API muster_status muster_report(const muster_ruleset* ruleset,
                                       const muster_report_options* options,
                                       muster_document** document, muster_error** error);

typedef struct muster_schedule_options {
  size_t size;
  uint64_t seed;
  /* The side whose sheet is wanted, or NULL for all. */
  const char* side;
  /* It starts again from 0 for each part of the work. */
  muster_progress progress;
  void* user;
} muster_schedule_options;

/* One game's arrivals, rolled in advance, as text, JSON or HTML. */
MUSTER_API muster_status muster_schedule(const muster_ruleset* ruleset,
                                         const muster_schedule_options* options,
                                         muster_document** document, muster_error** error);

/* The ruleset's own text, tidied. No file is changed. It takes no packed rules. */
MUSTER_API muster_status muster_format_rules(const muster_compile_options* options,
                                             muster_document** document, muster_error** error);

/* Runs the tests that are written in the ruleset, and gives the outcome as text or JSON. Tests that
 * fail, and rules that do not compile, are MUSTER_OK with errors among the document's diagnostics.
 * It takes no packed rules. `progress` can be NULL, and is given the options' `user`. */
MUSTER_API muster_status muster_test(const muster_compile_options* options,
                                     muster_progress progress, muster_document** document,
                                     muster_error** error);

/* Just as the command line writes it. A format that the job does not have is MUSTER_MISUSE. */
MUSTER_API muster_status muster_document_write(const muster_document* document,
                                               muster_format format, const char** text,
                                               muster_error** error);
/* What could not be solved, and what is wrong in tests. */
MUSTER_API const muster_diagnostic* muster_document_diagnostic(const muster_document* document,
                                                               size_t index);
/* The results of one run of a sweep, in a handle of their own. Past the last, that is NULL. */
MUSTER_API muster_status muster_document_run(const muster_document* document, size_t index,
                                             muster_results** results, muster_error** error);
MUSTER_API void muster_document_free(muster_document* document);

/* Queries over columns ----------------------------------------------------------------------- */

typedef struct muster_query_options {
  size_t size;
  /* A table, a definition or a requirement, as the description names it. */
  const char* name;
  /* The columns that the host has, in its order, and the type of each. */
  const char* const* inputs;
  const muster_cell_type* input_types;
  /* One for each result. With none, Muster picks types that fit. */
  const muster_cell_type* output_types;
  size_t output_count;
  /* Whether an input that the query has no use for is passed over, and is no error. */
  int32_t allows_others;
} muster_query_options;

/* The JIT's code is made when it is first needed, and kept with the query. */
MUSTER_API muster_status muster_query_open(const muster_ruleset* ruleset,
                                           const muster_query_options* options,
                                           muster_query** query, muster_error** error);
MUSTER_API void muster_query_free(muster_query* query);

/* An input that is passed over gives NULL. */
MUSTER_API const muster_column* muster_query_input(const muster_query* query, size_t index);
MUSTER_API const muster_column* muster_query_output(const muster_query* query, size_t index);
/* The number for a value of an input, such as "flyer" or "8:30 AM". */
MUSTER_API muster_status muster_query_encode(const muster_query* query, size_t input,
                                             const char* text, double* number,
                                             muster_error** error);

/* Returning 0 means that no more messages are wanted. The other rows still get answers. */
typedef int32_t (*muster_bad_row)(void* user, size_t index, const char* message);

typedef struct muster_rows {
  size_t size;
  size_t count;
  /* One array for each column. No output may overlap another column. */
  const void* const* inputs;
  void* const* outputs;
  /* A row's dice follow from the seed and from its number, which is skip + index + 1. */
  uint64_t seed;
  uint64_t skip;
  muster_engine engine;
  /* If it is not NULL, a bad row's byte is set to 1 and the others are left alone. */
  uint8_t* bad;
  muster_bad_row on_bad_row;
  muster_progress progress;
  void* user;
} muster_rows;

/* A bad row's outputs are none, or 0 in MUSTER_UINT8, and the status is still MUSTER_OK. If
 * `bad_count` is not NULL, it receives how many there were. */
MUSTER_API muster_status muster_query_run(const muster_query* query, const muster_rows* rows,
                                          size_t* bad_count, muster_error** error);

/* Hands `take` each thing that the rules say about one of the rows: its rolls, and why it does not
 * meet a requirement. Returning 0 skips the rest. It writes no output. */
typedef int32_t (*muster_take_text)(void* user, const char* text);
MUSTER_API muster_status muster_query_explain(const muster_query* query, const muster_rows* rows,
                                              size_t index, muster_take_text take,
                                              muster_error** error);

/* Games -------------------------------------------------------------------------------------- */

/* A game stands just before a step: the set-up, one side's part in a phase, or the finish. The host
 * reports what happens on the table in that step, and advances. After MUSTER_FAULT, the game is
 * back where it stood before the step or the event, so that a wrong report can be put right.
 *
 * Where a function takes a `viewer`, that is a side's name, or NULL for the umpire. */

typedef struct muster_game_options {
  size_t size;
  uint64_t seed;
  /* As in muster_simulate_options: the game has the dice of game skip + 1. */
  uint64_t skip;
  /* Whether the game asks for each roll and each card. */
  int32_t players_roll;
} muster_game_options;

/* The options can be NULL. */
MUSTER_API muster_status muster_game_start(const muster_ruleset* ruleset,
                                           const muster_game_options* options, muster_game** game,
                                           muster_error** error);
/* The copy will roll the same dice, unless it is reseeded. */
MUSTER_API muster_status muster_game_clone(const muster_game* game, muster_game** copy,
                                           muster_error** error);
MUSTER_API muster_status muster_game_reseed(muster_game* game, uint64_t seed, uint64_t skip,
                                            muster_error** error);
/* The text holds the rules too, and every side's secrets. */
MUSTER_API muster_status muster_game_save(muster_game* game, const char** text,
                                          muster_error** error);
/* `likely` can be NULL. If it is the very ruleset that was saved, that saves compiling it again. */
MUSTER_API muster_status muster_game_load(const char* text, const muster_ruleset* likely,
                                          muster_game** game, muster_error** error);
/* Another handle to the game's rules. */
MUSTER_API muster_status muster_game_ruleset(const muster_game* game, muster_ruleset** ruleset,
                                             muster_error** error);
MUSTER_API void muster_game_free(muster_game* game);

typedef int32_t muster_state;
enum { MUSTER_READY = 0, MUSTER_ASKING = 1, MUSTER_OVER = 2 };

typedef struct muster_position {
  muster_state state;
  /* 0 in the set-up. */
  int32_t turn;
  /* The phase, "setup" or "finish". */
  const char* phase;
  /* These are NULL where there is none. */
  const char* side;
  const char* time;
} muster_position;

MUSTER_API const muster_position* muster_game_position(muster_game* game);

typedef int32_t muster_until;
enum {
  MUSTER_ONE_STEP = 0,
  /* To the start of the next turn, or of the finish. */
  MUSTER_NEXT_TURN = 1,
  /* To the end of a step in which someone is told something. */
  MUSTER_NEWS = 2,
  MUSTER_THE_END = 3
};

/* It stops early at a question. */
MUSTER_API muster_status muster_game_advance(muster_game* game, muster_until until,
                                             muster_error** error);
/* Each of the list of values is NAME=VALUE. */
MUSTER_API muster_status muster_game_report(muster_game* game, const char* event,
                                            const char* const* values, muster_error** error);
/* A path is like "bridge_held", "Bridge.taken" or "Huger Division.stage". */
MUSTER_API muster_status muster_game_set_fact(muster_game* game, const char* path,
                                              const char* value, muster_error** error);
/* Sets a field or a track that is the rules' to change, and records that it was overruled. */
MUSTER_API muster_status muster_game_overrule(muster_game* game, const char* path,
                                              const char* value, muster_error** error);
/* Takes back the last call that changed the game. */
MUSTER_API muster_status muster_game_undo(muster_game* game, muster_error** error);

typedef int32_t muster_question_sort;
enum { MUSTER_CHOICE = 0, MUSTER_ROLL = 1, MUSTER_DRAW = 2 };

typedef struct muster_question {
  muster_question_sort sort;
  /* The choice, or the rule or the table that rolls or draws. */
  const char* name;
  /* The dice or the pile, and whom it is for. Either can be NULL. */
  const char* source;
  const char* about;
  /* The side that chooses, or that alone may see the dice. With none, `is_secret` tells whether it
   * is for the umpire alone. */
  const char* side;
  int32_t is_secret;
  /* A roll has none. A side that may decline has "none" last. */
  const char* const* options;
  size_t option_count;
  /* For a choice, what the policy would take. */
  size_t policy_option;
  /* The author's own words for a choice, those that name the die that it is about, or NULL. */
  const char* words;
} muster_question;

/* NULL unless the game is asking. */
MUSTER_API const muster_question* muster_game_question(muster_game* game);
/* An option, or a roll as "7" or "3+4". NULL leaves it to the policy or to the game's own dice. The
 * game plays on to the end of its step, or to the next question. */
MUSTER_API muster_status muster_game_answer(muster_game* game, const char* answer,
                                            muster_error** error);
MUSTER_API muster_status muster_game_answer_option(muster_game* game, size_t option,
                                                   muster_error** error);

typedef int32_t muster_sight;
enum { MUSTER_PLAIN = 0, MUSTER_LAST_REVEALED = 1, MUSTER_HIDDEN = 2 };

typedef struct muster_reading {
  muster_sight sight;
  /* A pile's number is how many cards it has, which is never hidden. */
  muster_value value;
} muster_reading;

/* Reads a field, a track, a fact or a pile, a definition that rolls nothing, or a measure. */
MUSTER_API muster_status muster_game_read(muster_game* game, const char* viewer, const char* path,
                                          const muster_reading** reading, muster_error** error);
/* All that the viewer may know. */
MUSTER_API muster_status muster_game_state(muster_game* game, const char* viewer, const char** json,
                                           muster_error** error);

typedef struct muster_line {
  /* Whether these are the author's words to the players, and not an account of a roll or a change.
   */
  int32_t is_told;
  int32_t turn;
  /* Such as "combat of Union". It is empty in the set-up. */
  const char* step;
  /* As in a question. */
  const char* side;
  int32_t is_secret;
  const char* text;
} muster_line;

/* Gives the next line of the journal that the viewer may hear, or NULL for now. The host keeps a
 * cursor for each reader, which starts at 0. An undo or a fault shortens the journal. */
MUSTER_API muster_status muster_game_next_line(muster_game* game, const char* viewer,
                                               size_t* cursor, const muster_line** line,
                                               muster_error** error);

/* Looking ahead ------------------------------------------------------------------------------ */

typedef struct muster_look_ahead_options {
  size_t size;
  /* A side is given nothing that rests on another's secrets. NULL is the umpire. */
  const char* viewer;
  /* What to assume from here on, beyond what the ruleset does, as in muster_compile_options. The
   * rules are compiled again for each new set of these, and the last 16 are kept. */
  const char* const* events;
  const char* const* facts;
  const char* const* choices;
  const char* given;
  /* These are about the whole game, with what has happened so far. */
  const char* const* asks;
} muster_look_ahead_options;

/* These are muster_simulate and muster_odds for the rest of a game, which they leave as it is. The
 * dice and answers of an unfinished step stand, and the dice to come are never the game's own. All
 * the games of a ruleset share what is compiled for this, whatever their positions.
 *
 * `from` can be NULL. In the columns of `take_games`, what is withheld is none. */
MUSTER_API muster_status muster_game_simulate(muster_game* game,
                                              const muster_look_ahead_options* from,
                                              const muster_simulate_options* options,
                                              muster_results** results, muster_error** error);
MUSTER_API muster_status muster_game_odds(muster_game* game, const muster_look_ahead_options* from,
                                          const muster_odds_options* options,
                                          muster_results** results, muster_error** error);
/* muster_best for the rest of a game, as the side knows it. If the game is asking the side to
 * choose, each option gets its value. `from` can be NULL, and has only events, facts and choices.
 */
MUSTER_API muster_status muster_game_best(muster_game* game, const muster_look_ahead_options* from,
                                          const muster_best_options* options,
                                          muster_document** document, muster_error** error);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
