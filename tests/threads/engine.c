// Run under ThreadSanitizer: game threads play, stop, load and unload while the mixer runs.
#include "support/stage.h"

#include <pthread.h>
#include <stdatomic.h>

static earshot_engine *engine;
static earshot_director *director;
static atomic_bool games_over;
static atomic_uint_fast64_t requests;

static void *play_game(void *seed) {
  random_stream random = {*(uint64_t *)seed};
  const char *ids[] = {"a", "b", "c", "d"};
  earshot_handle handle = 0;
  for (int call = 0; call < 20000; call++) {
    const char *id = ids[random_next(&random) % COUNT(ids)];
    earshot_options options = earshot_default_options();
    options.priority = call % 7;
    options.loop = call % 50 == 0;
    options.has_position = true;
    options.position.x = (float)(call % 120);
    uint64_t choice = random_next(&random) % 400;
    if (choice == 0)
      earshot_unload(engine, id);
    else if (choice == 1)
      earshot_stop_all(engine, 0.01F);
    else if (choice == 2)
      earshot_wait_for_loads(engine);
    else if (choice < 20)
      earshot_load(engine, id);
    else if (choice < 80)
      earshot_stop(engine, handle, 0);
    else if (choice < 120)
      earshot_set_pitch(engine, handle, 1.5F, 0);
    else if (choice < 140)
      earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
    else if (choice < 150)
      earshot_direct(director, "line", NULL, 0, NULL);
    else
      handle = earshot_play_sound(engine, id, &options).handle;
    requests += choice >= 150;
  }
  return NULL;
}

static void *mix(void *heard) {
  while (!games_over) {
    float samples[2 * 128];
    earshot_render(engine, samples, 128);
    for (size_t i = 0; i < COUNT(samples); i++)
      MUST(fabsf(samples[i]) <= 0.8F);
    *(bool *)heard |= samples[0] != 0;
  }
  return NULL;
}

int main(void) {
  enter_sandbox();
  stage_library(ITEMS("{'id': 'a', 'path': 'tone.wav', 'category': 'sfx'}",
                      TRACK("b", "blip", "sfx", ", 'load_policy': 'transient'"),
                      TRACK("c", "wheel", "ambience", ", 'load_policy': 'lazy'"),
                      TRACK("d", "tone", "voice", "")),
                "");
  engine = stage_engine((earshot_config){.workers = 2});
  director = earshot_director_create(engine, NULL);
  bool heard = false;
  uint64_t seeds[] = {1, 2, 3, 4};
  pthread_t audio, games[COUNT(seeds)];
  pthread_create(&audio, NULL, mix, &heard);
  for (size_t i = 0; i < COUNT(games); i++)
    pthread_create(&games[i], NULL, play_game, &seeds[i]);
  for (size_t i = 0; i < COUNT(games); i++)
    pthread_join(games[i], NULL);
  games_over = true;
  pthread_join(audio, NULL);
  earshot_stop_all(engine, 0);
  earshot_stats stats = earshot_get_stats(engine);
  MUST(heard && stats.requests == requests && stats.voices == 0 && stats.virtual_voices == 0);
  earshot_director_destroy(director);
  earshot_engine_destroy(engine);
  leave_sandbox();
  puts("threads/engine: passed");
}
