// The control side of the engine. All of it is under one lock, which the audio thread never takes.
#ifndef EARSHOT_ENGINE_STATE_H
#define EARSHOT_ENGINE_STATE_H

#include "bank/loader.h"
#include "base/file.h"
#include "cue/admission.h"
#include "cue/variants.h"
#include "engine/rules.h"
#include "mix/mixer.h"

#include <earshot/loading.h>
#include <semaphore.h>

#define NEVER UINT64_MAX
#define MAX_FADE_SECONDS 3600.0

// What happened to the requests for one id.
typedef struct tally {
  const char *id;
  uint64_t outcomes[EARSHOT_PENDING], stolen;
  unsigned warned; // a bit for each warning given
} tally;

typedef enum residency { UNLOADED, LOADING, RESIDENT, FAILED } residency;

typedef struct track_state {
  const track *entry;
  residency residency;
  pcm *clip;
  uint64_t due; // when a timed load lands, or an idle transient is freed
  uint64_t cooldown_ends, starts;
  int instances, users, bus; // users include instances that are fading out
  bool reservation_taken;
  tally *tally;
} track_state;

typedef struct cue_state {
  const cue *entry;
  uint64_t cooldown_ends, *played, plays;
  random_stream random;
  int bus, chosen_bus; // by its id, and by its "bus"
  tally *tally;
} cue_state;

typedef struct request {
  earshot_kind kind;
  earshot_options options;
  cue_state *cue;
  track_state *track;
  tally *tally;
  const char *file;
  int line, bus;
  const char *unknown_material; // of a contact that names one
} request;

typedef enum phase {
  PHASE_FREE,
  PHASE_PENDING, // a one-shot that is not admitted yet, waiting for its load
  PHASE_HELD,    // admitted, and waiting for its load
  PHASE_VIRTUAL, // a loop with no voice
  PHASE_VOICED
} phase;

// One playing of a track, which is what a handle names.
typedef struct instance {
  earshot_handle handle;
  phase phase;
  request asked;
  contender rank;
  bool loops, spatial, leaving, has_acoustics, probed;
  earshot_acoustics acoustics;
  float muffle, send; // as the mixer was last told
  float gain, pitch;  // from the catalogues; the request's own are in `asked`
  float sides[2];
  uint32_t volume_frames, pitch_frames; // the length of a change that the mixer has yet to hear of
  uint64_t began, voiced_at, fade_ends;
  ramp volume;
  playhead head;
  uint64_t updated;        // the frame that `volume` and `head` stand at
  uint64_t ends;           // or, while pending, gives up
  uint64_t due;            // when it next needs looking at
  uint32_t slot, position; // its voice, or its index among the unvoiced
  pcm *clip;               // its track's, which may have been unloaded while it fades
  char reason[96];
  struct instance *next_free;
} instance;

typedef struct resting_slot {
  uint32_t slot;
  uint64_t until;
} resting_slot;

typedef struct voice_ledger {
  LIST(instance *) all, unvoiced, scratch;
  instance *free;
  // By slot. The lowest free slot is always taken and slots are visited in order, so what the
  // mixer is told never depends on when the ledger noticed that a voice had ended.
  instance **voiced;
  contender *ranks;
  uint64_t *free_slots;  // a bit each
  resting_slot *resting; // those whose voices are fading out, oldest first
  size_t slot_count, first_resting, resting_count, voiced_count;
  crowd playing;
  uint64_t serial, due, last_end;
  bool unsettled; // an unvoiced instance may be able to start
} voice_ledger;

// When a finished decode becomes playable.
typedef enum landing { LAND_WHEN_DONE, LAND_AFTER_DELAY, LAND_WHEN_TOLD } landing;

// What a scenario needs beyond a game's config.
typedef struct engine_setup {
  bool on_timeline;     // only earshot_schedule moves the clock, and the queue is never full
  bool ignore_policies; // nothing is loaded or freed on account of its policy
  bool keep_transients;
  clip_cache *cache;
  const library *again; // take this library's catalogues and cached clips, whatever is on disk now
  landing landing;
  double load_delay;
  mix_tap tap;
  // Is told of every steal, which the trace is not: a returning loop steals with no request.
  void (*on_steal)(void *user, earshot_handle victim, const char *thief, uint64_t frame);
  void *user;
} engine_setup;

typedef struct retired_clip {
  pcm *clip;
  uint64_t unused_from, receipt;
} retired_clip;

struct earshot_engine {
  pthread_mutex_t lock;
  arena memory;
  earshot_preset *preset;
  engine_rules rules;
  mix_rules mix;
  physical_rules physical;
  mastering_rules mastering;
  engine_setup setup;
  library source;
  loader loader;
  mixer *mixer;
  earshot_log log;
  earshot_trace trace;
  int player;
  uint64_t seed, now, loads_due;
  uint32_t stop_frames, ramp_frames, change_frames;
  atomic_uint times_all_stopped; // the director reads it without the lock
  track_state *tracks;
  cue_state *cues;
  name_index tally_index;
  LIST(tally *) tallies;
  size_t stray_ids;
  earshot_stats stats;
  voice_ledger ledger;

  LIST(retired_clip) retired;
  float sliders[EARSHOT_SLIDER_COUNT];
  uint32_t listening;
  struct contact_ledger *contacts;
  earshot_reverb reverb;
  float air;
  sem_t *on_new_voice;    // the prober's
  bool ran_out_of_memory; // in a load, which a game rides out and a render must not
  bool has_listener, unsent, reverb_unsent;
  earshot_listener listener;
  char listener_mode[32];
  struct capture *capture;
  // Hears of each cue that distance silenced, outside the lock.
  void (*on_out_of_earshot)(void *user, const char *cue, const char *file, int line);
  void *observer;
};

earshot_engine *engine_create(const earshot_config *config, const engine_setup *setup,
                              earshot_error *error);

// Every control call is between these two. Entering brings the engine up to the present.
void engine_enter(earshot_engine *engine);
void engine_leave(earshot_engine *engine);

// Enters only if that needs no wait.
bool engine_try_enter(earshot_engine *engine);

// Ends what is over, and starts what can start.
void engine_settle(earshot_engine *engine);

// Stamps the command with the present. Returns its receipt, or 0 if memory ran out.
uint64_t engine_send(earshot_engine *engine, mix_command command);
bool engine_queue_is_full(earshot_engine *engine);

static inline uint64_t engine_frames(const earshot_engine *engine, double seconds) {
  return (uint64_t)(seconds * engine->rules.rate + 0.5);
}

// A change's length, which is never less than `shortest`.
static inline uint32_t fade_frames(const earshot_engine *engine, float seconds, uint32_t shortest) {
  return seconds > 0
             ? MAX((uint32_t)engine_frames(engine, MIN(seconds, MAX_FADE_SECONDS)), shortest)
             : shortest;
}

static inline track_state *engine_track(const earshot_engine *engine, const track *entry) {
  return entry ? &engine->tracks[entry - engine->source.files.tracks.items] : NULL;
}

static inline track_state *engine_find_track(const earshot_engine *engine, const char *id) {
  return engine_track(engine, id ? manifest_find(&engine->source.files, id) : NULL);
}

static inline bool vector_is_finite(earshot_vector v) {
  return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// As earshot_contacts. `source` gives the file, the line and the reason.
void engine_contacts(earshot_engine *engine, const earshot_contact *contacts, size_t count,
                     const earshot_trace_entry *source);

// Where distance starts to dull a sound at `position`, or 0 if it does not.
float air_corner_hz(const earshot_engine *engine, const earshot_vector *position);
float instance_muffle(const earshot_engine *engine, const instance *sound);
void engine_send_reverb(earshot_engine *engine);

// Brings what is already ringing in the reverb down to a share of its level.
void engine_drain_reverb(earshot_engine *engine, float share, uint32_t frames);

// Mutes the buses whose bits are set, for monitoring.
void engine_silence_buses(earshot_engine *engine, uint32_t buses);

#endif
