#include "review/review.h"
#include "bench/bench.h"
#include "review/verdict.h"

void bench_review(void) {
  const char *events =
      "{'listener': {'position': [0, 0, 0]}}, {'mission': {'rivers': 1}}, {'state': 'combat'}, "
      "{'weather': 'rain'}, {'at': 5, 'cue': 'alert.base_under_attack', 'every': 10}";
  const char *cues[] = {"combat.hit.sword", "combat.arrow_flyby", "combat.siege_impact",
                        "combat.charge",    "move.footstep",      "order.move"};
  for (size_t i = 0; i < COUNT(cues); i++)
    events = TEXT("%s, {'cue': '%s', 'every': 0.05, 'jitter': 0.05}", events, cues[i]);
  write_json("s.json",
             "{'library': '%s', 'duration': 60, 'events': [%s], 'expect': [{'margin_db': {'min': "
             "-60}}, {'delivery': 'console'}]}",
             bench_library(), events);
  scenario story;
  clip_cache cache = CLIP_CACHE_INIT;
  MUST(scenario_load(&story, "s.json", NULL));
  double best[2] = {INFINITY, INFINITY};
  for (int run = 0; run < 8; run++) {
    review heard;
    double start = seconds_now();
    MUST(
        review_run(&heard, &story,
                   &(review_options){.render.playback = {.seed = -1, .workers = 1, .cache = &cache},
                                     .judges = run % 2},
                   NULL));
    if (run % 2)
      json_decref(review_verdicts(&heard));
    best[run % 2] = fmin(best[run % 2], seconds_now() - start);
    if (run == 7)
      printf("a 60 s battle of %zu requests, loading aside, on one core\n", heard.past.count);
    review_free(&heard);
  }
  printf("render: %.0fx real time; test with audibility: %.0fx\n", 60 / best[0], 60 / best[1]);
  cache_free(&cache);
  scenario_free(&story);
}
