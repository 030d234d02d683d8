/* A host that umpires Seven Pines. It reports a shot, and passes on what the Union is told.
 *
 *   cc seven_pines.c $(pkg-config --cflags --libs muster)
 */
#include <muster.h>
#include <stdio.h>
#include <string.h>

static int give_up(muster_error* error) {
  fputs(muster_error_text(error), stderr);
  muster_error_free(error);
  return 1;
}

static muster_status print_news(muster_game* game, size_t* cursor, muster_error** error) {
  for (;;) {
    const muster_line* line = NULL;
    const muster_status status = muster_game_next_line(game, "Union", cursor, &line, error);
    if (line == NULL) return status;
    if (line->is_told) printf("turn %d: %s\n", line->turn, line->text);
  }
}

static muster_status play(muster_game* game, muster_error** error) {
  const char* const shot[] = {"side=Union", "range=2 hexes", NULL};
  size_t cursor = 0;
  muster_status status = MUSTER_OK;
  for (const muster_position* now = muster_game_position(game);
       status == MUSTER_OK && now->state != MUSTER_OVER; now = muster_game_position(game)) {
    if (now->state == MUSTER_ASKING) {
      /* A real host would put muster_game_question() to a player. */
      status = muster_game_answer(game, NULL, error);
      continue;
    }
    if (now->turn == 5 && strcmp(now->phase, "combat") == 0 &&
        strcmp(now->side, "Confederate") == 0) {
      printf("turn 5: at %s, the Union is fired on\n", now->time);
      status = muster_game_report(game, "fired on", shot, error);
    }
    if (status == MUSTER_OK) status = muster_game_advance(game, MUSTER_ONE_STEP, error);
    if (status == MUSTER_OK) status = print_news(game, &cursor, error);
  }
  if (status != MUSTER_OK) return status;

  const muster_reading* stage = NULL;
  status = muster_game_read(game, "Union", "Magruder.stage", &stage, error);
  if (status == MUSTER_OK) printf("To the Union, Magruder's stage is %s.\n", stage->value.text);
  return status;
}

int main(void) {
  const char* const settings[] = {"hidden_staging=yes", NULL};
  const muster_compile_options source = {
      .size = sizeof source, .ruleset = "cwb/seven_pines", .settings = settings};
  const muster_game_options dice = {.size = sizeof dice, .seed = 7};
  muster_ruleset* rules = NULL;
  muster_game* game = NULL;
  muster_error* error = NULL;

  muster_status status = muster_compile(&source, &rules, &error);
  if (status == MUSTER_OK) status = muster_game_start(rules, &dice, &game, &error);
  if (status == MUSTER_OK) status = play(game, &error);
  muster_game_free(game);
  muster_ruleset_free(rules);
  return status == MUSTER_OK ? 0 : give_up(error);
}
