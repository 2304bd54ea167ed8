// Run under ThreadSanitizer: physics threads post contacts while the game, the prober and the
// mixer run. A poster must get through even while another thread is held up inside the engine.
#include "scenario/boxes.h"
#include "support/stage.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { BATCH = 10, BATCHES = 1000 };

static earshot_engine *engine;
static atomic_int posters_done;
static atomic_bool holding, over;

static void hold_the_engine(void *user, const earshot_trace_entry *entry) {
  (void)user;
  if (entry->outcome != EARSHOT_UNBOUND)
    return;
  holding = true;
  while (posters_done < 2)
    usleep(100);
}

static void *post(void *waits) {
  earshot_contact contacts[BATCH];
  for (int i = 0; i < BATCH; i++)
    contacts[i] = (earshot_contact){.material = "stone", .impulse = 0.5F};
  while (waits && !holding)
    usleep(100);
  for (int i = 0; i < BATCHES; i++)
    earshot_post_contacts(engine, contacts, BATCH);
  posters_done++;
  return NULL;
}

static void *mix(void *unused) {
  for (float samples[2 * 256]; !over;)
    earshot_render(engine, samples, 256);
  return unused;
}

int main(void) {
  enter_sandbox();
  stage_library(TRACK("a", "wheel", "sfx", ""), "");
  engine = stage_engine((earshot_config){.trace = {hold_the_engine, NULL}});
  box solids[] = {{{-99, -1, -99}, {99, 0, 99}, 0.1, -20, NULL},
                  {{-99, 3, -99}, {99, 4, 99}, 0.1, -20, NULL}};
  box_list world = {solids, 2, 2};
  earshot_prober *prober = earshot_prober_create(engine, boxes_raycast, &world, NULL);
  earshot_set_listener(engine, &(earshot_listener){{0, 1.5F, 0}, {1, 0, 0}, NULL});
  pthread_t audio, posters[2];
  pthread_create(&audio, NULL, mix, NULL);
  for (int i = 0; i < 2; i++)
    pthread_create(&posters[i], NULL, post, i ? &holding : NULL);
  earshot_options options = {.volume = 1, .pitch = 1, .has_position = true, .position = {3, 1, 3}};
  int played = 0;
  for (; played < 50 || earshot_get_surroundings(prober).reverb.level == 0; played++)
    earshot_play_sound(engine, "a", &options);
  earshot_play_cue(engine, "holds the engine", NULL);
  for (int i = 0; i < 2; i++)
    pthread_join(posters[i], NULL);
  MUST(earshot_get_stats(engine).requests == (uint64_t)played + 1 + (uint64_t)2 * BATCH * BATCHES &&
       earshot_get_surroundings(prober).openness < 0.2);
  over = true;
  pthread_join(audio, NULL);
  earshot_prober_destroy(prober);
  earshot_engine_destroy(engine);
  leave_sandbox();
  puts("threads/physical: passed");
}
