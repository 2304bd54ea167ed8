// What the engine costs the game's thread, and how a render scales.
#include "bench/bench.h"
#include "engine/state.h"
#include "support/stage.h"

static void time_requests(const char *name, const char *id, earshot_options options, bool rising) {
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
  double best = INFINITY;
  for (int run = 0; run < 20; run++) {
    double total = 0;
    for (int frame = 0; frame < 500; frame++) {
      float samples[2 * 512];
      earshot_render(engine, samples, 512);
      if (rising && frame % 16 == 0)
        earshot_stop_all(engine, 0);
      double start = seconds_now();
      for (int i = 0; i < 16; i++) {
        options.priority = rising ? frame % 16 : 0;
        earshot_play_cue(engine, id, &options);
      }
      total += seconds_now() - start;
    }
    best = fmin(best, total);
  }
  earshot_stats stats = earshot_get_stats(engine);
  printf("cue request, %-22s %4.0f ns (%.0f%% accepted)\n", name, best * 1e9 / 8000,
         100.0 * (double)stats.outcomes[EARSHOT_ACCEPTED] / (double)stats.requests);
  earshot_engine_destroy(engine);
}

static cost time_render(double minutes, double every) {
  write_json("s.json",
             "{'library': 'lib', 'duration': %g, 'events': [{'listener': {'position': [0, 0, 0]}}, "
             "{'cue': 'combat.hit', 'every': %g, 'jitter': 0.05, 'spread': 60}]}",
             60 * minutes, every);
  return time_command(2, "", "earshot render s.json -o out.wav");
}

void bench_engine(void) {
  stage_library(ITEMS(TRACK("a", "tone", "sfx", ""), TRACK("b", "tone", "sfx", ""),
                      TRACK("c", "tone", "sfx", ""), TRACK("d", "tone", "sfx", "")),
                ITEMS(CUE("combat.hit", "'a', 'b', 'c', 'd'", ", 'spatial': true"),
                      CUE("combat.slow", "'a', 'b'", ", 'cooldown_ms': 100")));
  earshot_options placed = {.volume = 1, .pitch = 1, .has_position = true, .position = {20, 0, 9}};
  time_requests("spatial and stealing", "combat.hit", placed, true);
  time_requests("over the cap", "combat.hit", placed, false);
  time_requests("on cooldown", "combat.slow", earshot_default_options(), false);

  earshot_engine *engine = engine_create(&(earshot_config){.library = bench_library()},
                                         &(engine_setup){.ignore_policies = true}, NULL);
  double start = seconds_now();
  EACH(entry, engine->source.files.tracks)
    earshot_load(engine, entry->id);
  printf("queueing all %zu tracks blocks the caller for %.3f ms\n",
         engine->source.files.tracks.count, (seconds_now() - start) * 1e3);
  earshot_engine_destroy(engine);

  cost brief = time_render(3, 0.02), lengthy = time_render(30, 0.02), busy = time_render(30, 0.002);
  printf("render, 3 minutes:   %.2f s, %.0f MB\n", brief.seconds, brief.peak_mb);
  printf("render, 30 minutes:  %.2f s, %.0f MB, %.0fx real time\n", lengthy.seconds,
         lengthy.peak_mb, 1800 / lengthy.seconds);
  printf("with 10x the events: %.2f s, %.0f MB, %.2fx the time\n", busy.seconds, busy.peak_mb,
         busy.seconds / lengthy.seconds);
}
