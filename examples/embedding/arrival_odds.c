/* Prints the mean turn on which each force arrives at Gettysburg, from games played on the JIT. */
#include <muster.h>
#include <stdio.h>

int main(void) {
  const muster_compile_options source = {.size = sizeof source, .ruleset = "cwb/gettysburg"};
  const muster_simulate_options batch = {
      .size = sizeof batch, .games = 100000, .seed = 1, .engine = MUSTER_JIT};
  muster_ruleset* rules = NULL;
  muster_results* results = NULL;
  muster_error* error = NULL;

  muster_status status = muster_compile(&source, &rules, &error);
  if (status == MUSTER_OK) status = muster_simulate(rules, &batch, &results, &error);
  if (status != MUSTER_OK) fputs(muster_error_text(error), stderr);
  for (size_t at = 0; muster_results_distribution(results, at) != NULL; ++at) {
    const muster_distribution* arrival = muster_results_distribution(results, at);
    printf("%6.1f  %s\n", arrival->mean, arrival->subject);
  }
  muster_error_free(error);
  muster_results_free(results);
  muster_ruleset_free(rules);
  return status == MUSTER_OK ? 0 : 1;
}
