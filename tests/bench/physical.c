#include "bench/bench.h"
#include "probe/prober.h"
#include "scenario/boxes.h"
#include "support/stage.h"

// The share of a core that posting and rendering take, in the best of several seconds.
static double time_contacts(const kernel_table *table, int each_second, int at_the_start) {
  earshot_engine *engine = stage_engine((earshot_config){0});
  engine->mixer->table = table;
  earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
  earshot_contact contact = {"steel", NULL, 1, at_the_start ? 1.01F : 1, true, {5, 0, 3}};
  double best = INFINITY;
  for (int second = 0; second < 8; second++) {
    // Half a second after they are struck, all of steel's modes but the highest still ring.
    int ticks = at_the_start ? 25 : 100;
    float samples[2 * 480];
    if (at_the_start)
      earshot_stop_all(engine, 0);
    for (int i = 0; i < at_the_start; i++)
      earshot_post_contacts(engine, &contact, 1);
    earshot_render(engine, samples, 480);
    double start = seconds_now();
    for (int tick = 0; tick < ticks; tick++) {
      for (int i = 0; i < each_second / 100; i++)
        earshot_post_contacts(engine, &contact, 1);
      earshot_render(engine, samples, 480);
    }
    if (second >= 3)
      best = fmin(best, (seconds_now() - start) * 100 / ticks);
  }
  MUST(earshot_get_stats(engine).outcomes[EARSHOT_ACCEPTED] ==
           (uint64_t)8 * (each_second + at_the_start) &&
       engine->mixer->contacts.active_count >= 1000);
  earshot_engine_destroy(engine);
  return best;
}

static void time_probe(void) {
  box solids[200] = {{{-60, -1, -60}, {60, 0, 60}, 0.1, -20, NULL},
                     {{-60, 6, -60}, {60, 7, 60}, 0.1, -20, NULL}};
  random_stream random = {1};
  for (size_t i = 2; i < COUNT(solids); i++) {
    double x = random_between(&random, -50, 50), z = random_between(&random, -50, 50);
    solids[i] = (box){{x, 0, z}, {x + 3, 6, z + 1}, 0.1, -20, NULL};
  }
  box_list world = {solids, COUNT(solids), COUNT(solids)};
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_prober *prober = prober_create(engine, boxes_raycast, &world, NULL);
  earshot_set_listener(engine, &(earshot_listener){{0, 1.5F, 0}, {1, 0, 0}, NULL});
  for (int i = 0; i < 16; i++)
    earshot_play_sound(
        engine, "a",
        &(earshot_options){
            .volume = 1, .pitch = 1, .has_position = true, .position = {(float)i * 3 - 24, 1, 20}});
  double best = INFINITY;
  for (int run = 0; run < 200; run++) {
    double start = seconds_now();
    prober_probe(prober);
    best = fmin(best, seconds_now() - start);
  }
  const struct probe_rules *rules = &engine->physical.probe;
  printf("a probe of %d rays among 200 boxes with 16 emitters: %.2f ms, or %.1f%% of a core\n",
         rules->rays, best * 1e3, best * rules->per_second * 100);
  earshot_prober_destroy(prober);
  earshot_engine_destroy(engine);
}

void bench_physical(void) {
  stage_library(TRACK("a", "wheel", "sfx", ""), "");
  for (int level = 0; kernels_at_level(level); level++)
    printf("%-8s 1,000 steel contacts a second: %3.0fx real time; 1,000 ringing at once: %.1f%% of "
           "a core\n",
           kernels_at_level(level)->name, 1 / time_contacts(kernels_at_level(level), 1000, 0),
           100 * time_contacts(kernels_at_level(level), 0, 1000));
  time_probe();
}
