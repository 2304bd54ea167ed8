#ifndef EARSHOT_PROBE_PROBER_H
#define EARSHOT_PROBE_PROBER_H

#include "engine/state.h"
#include "probe/rays.h"

#include <semaphore.h>

typedef struct probe_target {
  earshot_handle handle;
  earshot_vector position;
  bool is_outdoor_bed;
} probe_target;

struct earshot_prober {
  earshot_engine *engine;
  tracer rays;
  room_survey sums;
  probe_target *targets; // room for every voice
  size_t next_sound;     // where the last probe ran out of rays
  uint32_t outdoor_buses;
  pthread_mutex_t lock; // for `place`
  earshot_surroundings place;
  pthread_t thread;
  sem_t wake;
  atomic_bool closing;
  bool has_thread;
};

// Without a thread, the caller makes each probe, which is how a scenario stays repeatable.
earshot_prober *prober_create(earshot_engine *engine, earshot_raycast *raycast, void *user,
                              earshot_error *error);

// Looks at the room, and at as many sounds as the budget allows.
void prober_probe(earshot_prober *prober);

// Looks only at sounds that have just been given a voice, so that they are right from their first
// frame.
void prober_probe_new(earshot_prober *prober);

#endif
