// Every playing sound and its voice. The ledger works out when voices end, so no decision depends
// on how far the audio thread has got.
#ifndef EARSHOT_ENGINE_LEDGER_H
#define EARSHOT_ENGINE_LEDGER_H

#include "engine/state.h"

bool ledger_create(earshot_engine *engine);

// A new unvoiced instance, or NULL when memory runs out.
instance *ledger_add(earshot_engine *engine, phase state);

// NULL for a stale handle.
instance *ledger_find(const earshot_engine *engine, earshot_handle handle);

// Forgets an instance, fading its voice quickly if it has one.
void ledger_remove(earshot_engine *engine, instance *sound);

// Whether it could have a voice now, and at whose cost.
admission ledger_admit(earshot_engine *engine, contender *rank, const track_state *source,
                       bool equals_steal);

// Starts a held instance's clock, now that its track is resident. It has no voice yet.
void ledger_begin(earshot_engine *engine, instance *sound);

// Gives an unvoiced instance the voice that ledger_admit found.
void ledger_voice(earshot_engine *engine, instance *sound, admission granted);

void ledger_stop(earshot_engine *engine, instance *sound, float seconds);

// Which instances to stop. Each field that is set narrows it.
typedef struct selection {
  const track_state *track; // spares those that are fading out already
  bool music, only_held;
  int channel; // with `music`
  const instance *except;
} selection;

void ledger_stop_all(earshot_engine *engine, selection which, float seconds);

// The frame until which some voice may still read the clip.
uint64_t ledger_last_read(const earshot_engine *engine, const pcm *clip);

// What a music channel is playing, or waiting to play, of a track.
instance *ledger_find_music(const earshot_engine *engine, int channel, const track_state *source);

// Brings the instance's volume and playhead up to the present.
void instance_catch_up(const earshot_engine *engine, instance *sound);

// Left and right gains from the catalogues, sliders and space, but not the request's volume.
void placed_gains(const earshot_engine *engine, category kind, float gain,
                  const earshot_vector *position, float sides[2]);

// The same for an instance, with its acoustics.
void place_instance(const earshot_engine *engine, const instance *sound, float sides[2]);

static inline bool is_audible(const earshot_engine *engine, const float sides[2], float volume) {
  return MAX(sides[0], sides[1]) * volume > engine->rules.inaudible_gain;
}

// Tells the mixer whatever has changed about one instance, or about all.
void ledger_refresh(earshot_engine *engine, instance *sound);
void ledger_refresh_all(earshot_engine *engine);

void ledger_expire(earshot_engine *engine);

// The frame by which all but the endless loops are over, or NEVER while one has yet to start.
uint64_t ledger_one_shots_end(const earshot_engine *engine);

// Starts the pending, held and virtual instances that can be heard and have room, the strongest
// first.
void ledger_wake(earshot_engine *engine);

// Between the ledger's own two files.
void ledger_unvoice(earshot_engine *engine, instance *sound);
void ledger_plan_ahead(earshot_engine *engine, instance *sound);

#endif
