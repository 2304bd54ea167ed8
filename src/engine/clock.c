// The one clock, and what the engine does as it moves.
#include "engine/capture.h"
#include "engine/contacts.h"
#include "engine/ledger.h"

#include "engine/residency.h"

static void read_clock(earshot_engine *engine) {
  if (engine->setup.on_timeline)
    return;
  // A block's margin keeps a call from just missing its frame, which a replay could not repeat.
  uint64_t claimed = atomic_load(&engine->mixer->claimed),
           open = claimed + (engine->capture && claimed ? BLOCK : 0);
  engine->now = MAX(engine->now, open);
}

void engine_settle(earshot_engine *engine) {
  uint64_t sent = engine->mixer->queue.sent, requests = engine->stats.requests;
  if (engine->now >= engine->ledger.due)
    ledger_expire(engine);
  if (engine->ledger.unsettled)
    ledger_wake(engine);
  if (engine->unsent && !engine_queue_is_full(engine))
    ledger_refresh_all(engine);
  if (engine->capture && (sent != engine->mixer->queue.sent || requests != engine->stats.requests))
    capture_event(engine, json_pack("{sb}", "update", true));
}

static void catch_up(earshot_engine *engine) {
  read_clock(engine);
  engine_settle(engine);
  residency_catch_up(engine);
  contacts_catch_up(engine);
}

void engine_enter(earshot_engine *engine) {
  pthread_mutex_lock(&engine->lock);
  catch_up(engine);
}

bool engine_try_enter(earshot_engine *engine) {
  // A scenario's contacts must fall on their frames, even while a viewer is asking something.
  if ((engine->setup.on_timeline ? pthread_mutex_lock : pthread_mutex_trylock)(&engine->lock) != 0)
    return false;
  catch_up(engine);
  return true;
}

void engine_leave(earshot_engine *engine) {
  if (engine->ledger.unsettled)
    engine_settle(engine);
  pthread_mutex_unlock(&engine->lock);
}

bool engine_queue_is_full(earshot_engine *engine) {
  return !engine->setup.on_timeline &&
         queue_holds(&engine->mixer->queue,
                     (size_t)engine->rules.queue_commands + 4 * engine->ledger.slot_count);
}

uint64_t engine_send(earshot_engine *engine, mix_command command) {
  command.frame = engine->now;
  if (queue_reserve(&engine->mixer->queue, 1))
    return queue_send(&engine->mixer->queue, &command);
  log_warning(&engine->log, "out of memory: a command to the mixer was lost");
  return 0;
}

void earshot_update(earshot_engine *engine) {
  engine_enter(engine);
  engine_leave(engine);
}

uint64_t earshot_now(earshot_engine *engine) {
  pthread_mutex_lock(&engine->lock);
  read_clock(engine);
  uint64_t now = engine->now;
  pthread_mutex_unlock(&engine->lock);
  return now;
}

void earshot_schedule(earshot_engine *engine, uint64_t frame) {
  pthread_mutex_lock(&engine->lock);
  engine->now = MAX(engine->now, MIN(frame, NEVER / 4));
  pthread_mutex_unlock(&engine->lock);
}

void earshot_render(earshot_engine *engine, float *out, size_t frames) {
  mixer_render(engine->mixer, out, frames);
}
