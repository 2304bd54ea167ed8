#include "probe/prober.h"

#include "engine/ledger.h"

#include <stdlib.h>
#include <time.h>

#define OPEN_ENOUGH 0.9

static bool is_outdoor_bed(const earshot_prober *prober, const instance *sound) {
  return !sound->spatial && prober->outdoor_buses >> sound->asked.bus & 1;
}

// A loop that walls have silenced holds no voice, but has to be looked at if it is to come back.
static bool is_walled_off(const earshot_engine *engine, const instance *sound) {
  if (sound->phase != PHASE_VIRTUAL || !sound->has_acoustics)
    return false;
  float open[2], through[2];
  placed_gains(engine, sound->rank.category, sound->gain,
               sound->spatial ? &sound->asked.options.position : NULL, open);
  place_instance(engine, sound, through);
  return is_audible(engine, open, sound->volume.target) &&
         !is_audible(engine, through, sound->volume.target);
}

// Takes the sounds to look at, in turn, while the engine is held. False if there is no listener.
static bool gather(earshot_prober *prober, bool only_new, earshot_listener *listener,
                   size_t *count) {
  earshot_engine *engine = prober->engine;
  const voice_ledger *ledger = &engine->ledger;
  engine_enter(engine);
  *listener = engine->listener;
  // The room keeps at least half of the rays.
  size_t room = (size_t)prober->rays.rays_left / 2 / OCCLUSION_RAYS,
         sounds = engine->has_listener ? ledger->all.count : 0, first = prober->next_sound;
  for (size_t i = 0; i < sounds && *count < ledger->slot_count; i++) {
    instance *sound = ledger->all.items[(first + i) % sounds];
    bool is_due = sound->phase == PHASE_VOICED ? !only_new || !sound->probed
                                               : !only_new && is_walled_off(engine, sound),
         is_bed = is_due && is_outdoor_bed(prober, sound);
    if (!is_bed && !(is_due && sound->spatial && room))
      continue;
    prober->targets[(*count)++] =
        (probe_target){sound->handle, sound->asked.options.position, is_bed};
    sound->probed = true;
    room -= !is_bed;
    if (!is_bed && !only_new)
      prober->next_sound = (first + i + 1) % sounds;
  }
  bool has_listener = engine->has_listener;
  engine_leave(engine);
  return has_listener;
}

static earshot_acoustics outdoor_bed(const earshot_prober *prober,
                                     const earshot_listener *listener) {
  const struct probe_rules *rules = prober->rays.rules;
  double shut = 1 - sqrt(fmin(prober->place.openness / OPEN_ENOUGH, 1));
  return (earshot_acoustics){.loss_db = (float)-gain_to_db(1 - shut * (1 - rules->indoor_gain)),
                             .lowpass_hz = shut > 0 ? (float)(rules->indoor_hz / pow(shut, 4)) : 0,
                             .pan =
                                 (float)(shut * vector_dot(prober->place.outside, listener->right) *
                                         prober->engine->rules.space.pan_depth)};
}

static void conclude_room(earshot_prober *prober) {
  pthread_mutex_lock(&prober->lock);
  prober->place = survey_conclude(&prober->sums, prober->rays.rules);
  pthread_mutex_unlock(&prober->lock);
  earshot_set_reverb(prober->engine, &prober->place.reverb);
}

// The first look at a room may come out of turn, and must leave new sounds their rays.
static void look_at_room(earshot_prober *prober, earshot_vector listener) {
  const struct probe_rules *rules = prober->rays.rules;
  int rays_left = prober->rays.rays_left;
  survey_room(&prober->rays, listener, exp(-1 / (rules->per_second * rules->average_seconds)),
              &prober->sums);
  prober->rays.rays_left = rays_left;
  conclude_room(prober);
}

// With no listener or no prober, nothing would ever take the last findings back.
static void withdraw_findings(earshot_prober *prober) {
  earshot_engine *engine = prober->engine;
  if (prober->sums.paths == 0)
    return;
  prober->sums = (room_survey){0};
  conclude_room(prober);
  for (size_t i = 0, count = 1; i < count; i++) {
    engine_enter(engine);
    count = engine->ledger.all.count;
    instance *sound = i < count ? engine->ledger.all.items[i] : NULL;
    earshot_handle handle = 0;
    if (sound && sound->has_acoustics && (sound->spatial || is_outdoor_bed(prober, sound))) {
      handle = sound->handle;
      sound->probed = false;
    }
    engine_leave(engine);
    earshot_set_acoustics(engine, handle, NULL);
  }
}

static void probe(earshot_prober *prober, bool only_new) {
  earshot_listener listener;
  size_t count = 0;
  if (!gather(prober, only_new, &listener, &count)) {
    withdraw_findings(prober);
    return;
  }
  for (const probe_target *target = prober->targets; target < prober->targets + count; target++) {
    if (target->is_outdoor_bed)
      continue;
    earshot_acoustics found = trace_occlusion(&prober->rays, listener.position, target->position);
    earshot_set_acoustics(prober->engine, target->handle, &found);
  }
  if (!only_new || prober->sums.paths == 0)
    look_at_room(prober, listener.position);
  earshot_acoustics bed = outdoor_bed(prober, &listener);
  for (size_t i = 0; i < count; i++)
    if (prober->targets[i].is_outdoor_bed)
      earshot_set_acoustics(prober->engine, prober->targets[i].handle, &bed);
}

// New sounds spend from the next probe's budget.
void prober_probe(earshot_prober *prober) {
  probe(prober, false);
  prober->rays.rays_left = prober->rays.rules->rays;
}

void prober_probe_new(earshot_prober *prober) {
  if (prober->rays.rays_left > prober->rays.rules->rays / 2)
    probe(prober, true);
}

earshot_prober *prober_create(earshot_engine *engine, earshot_raycast *raycast, void *user,
                              earshot_error *error) {
  earshot_prober *prober = malloc(sizeof *prober);
  probe_target *targets = calloc(engine->ledger.slot_count, sizeof *targets);
  if (!prober || !targets) {
    free(prober);
    free(targets);
    (void)fail_memory(error);
    return NULL;
  }
  const struct probe_rules *rules = &engine->physical.probe;
  *prober = (earshot_prober){.engine = engine,
                             .rays = {.cast = raycast,
                                      .user = user,
                                      .rules = rules,
                                      .random = {engine->seed},
                                      .rays_left = rules->rays},
                             .targets = targets,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .place.openness = 1};
  sem_init(&prober->wake, 0, 0);
  EACH(name, rules->outdoor_buses)
    if (bus_named(&engine->mix, *name) >= 0)
      prober->outdoor_buses |= 1U << bus_named(&engine->mix, *name);
  return prober;
}

static void *probe_on_time(void *argument) {
  earshot_prober *prober = argument;
  while (!prober->closing) {
    prober_probe(prober);
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    long nanoseconds = due.tv_nsec + (long)(1e9 / prober->rays.rules->per_second);
    due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    while (!prober->closing && sem_clockwait(&prober->wake, CLOCK_MONOTONIC, &due) == 0 &&
           prober->rays.rays_left > prober->rays.rules->rays / 2)
      prober_probe_new(prober);
    if (!prober->closing)
      clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    while (sem_trywait(&prober->wake) == 0) {
    }
  }
  return NULL;
}

// Changes who is told of new voices, if that was `from`.
static bool hand_over(earshot_engine *engine, const sem_t *from, sem_t *to) {
  engine_enter(engine);
  bool held = engine->on_new_voice == from;
  if (held)
    engine->on_new_voice = to;
  engine_leave(engine);
  return held;
}

earshot_prober *earshot_prober_create(earshot_engine *engine, earshot_raycast *raycast, void *user,
                                      earshot_error *error) {
  earshot_prober *prober = prober_create(engine, raycast, user, error);
  if (!prober)
    return NULL;
  if (!raycast)
    error_set(error, EARSHOT_ERROR_INVALID, "a prober needs a function that casts rays");
  else if (!hand_over(engine, NULL, &prober->wake))
    error_set(error, EARSHOT_ERROR_INVALID, "the engine has a prober already");
  else if (!(prober->has_thread =
                 pthread_create(&prober->thread, NULL, probe_on_time, prober) == 0))
    error_set(error, EARSHOT_ERROR_SYSTEM, "cannot start the prober's thread");
  else
    return prober;
  earshot_prober_destroy(prober);
  return NULL;
}

void earshot_prober_destroy(earshot_prober *prober) {
  if (!prober)
    return;
  hand_over(prober->engine, &prober->wake, NULL);
  if (prober->has_thread) {
    prober->closing = true;
    sem_post(&prober->wake);
    pthread_join(prober->thread, NULL);
    withdraw_findings(prober);
  }
  sem_destroy(&prober->wake);
  free(prober->targets);
  free(prober);
}

earshot_surroundings earshot_get_surroundings(earshot_prober *prober) {
  pthread_mutex_lock(&prober->lock);
  earshot_surroundings here = prober->place;
  pthread_mutex_unlock(&prober->lock);
  return here;
}
