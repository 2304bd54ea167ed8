/* Playing sounds. Any thread but the audio thread may call these, and none of them waits for it or
 * for a decode. A number that is not finite is ignored. */
#ifndef EARSHOT_SOUND_H
#define EARSHOT_SOUND_H

#include <earshot/error.h>

EARSHOT_BEGIN

typedef struct earshot_engine earshot_engine;

/* In the order in which they are checked. */
typedef enum earshot_outcome {
  EARSHOT_ACCEPTED,
  EARSHOT_AUDIENCE_FILTERED, /* another player's event */
  EARSHOT_UNBOUND,           /* no such cue or track, or a cue with no resources */
  EARSHOT_MUTED,             /* out of earshot, or at no volume */
  EARSHOT_CUE_COOLDOWN,
  EARSHOT_NO_LOADED_RESOURCE,  /* nothing has asked for the cue's resources to be loaded */
  EARSHOT_RESOURCE_NOT_LOADED, /* not decoded yet, or it failed */
  EARSHOT_INSTANCE_LIMIT,
  EARSHOT_RESOURCE_COOLDOWN,
  EARSHOT_GLOBAL_PRIORITY,
  EARSHOT_CATEGORY_PRIORITY,
  EARSHOT_QUEUE_FULL,
  EARSHOT_PENDING /* it waits briefly for its load; the trace and summary get its real outcome */
} earshot_outcome;

/* Zero is no sound. Once its sound has ended, a handle is ignored by every call. */
typedef uint64_t earshot_handle;

typedef struct earshot_result {
  earshot_outcome outcome;
  earshot_handle handle;
  bool out_of_earshot; /* distance is what silences it */
} earshot_result;

typedef struct earshot_vector {
  float x, y, z; /* metres */
} earshot_vector;

typedef struct earshot_listener {
  earshot_vector position, right;
  const char *mode; /* a word for the trace, or NULL */
} earshot_listener;

/* Start from earshot_default_options(). Passing NULL means the same. */
typedef struct earshot_options {
  float volume, pitch;
  float fade;   /* seconds to fade in or, for music, to crossfade */
  float offset; /* seconds into the clip */
  int priority; /* 0 to 255, or -1 for the greater of the cue's and the track's */
  int owner;    /* the player whose event it is, or 0 for everyone's */
  int channel;  /* for music */
  bool loop;    /* music loops unless `once` is set or its track says "loop": false */
  bool once;
  bool wait_for_load; /* as a transient track does */
  bool has_position;
  earshot_vector position;
  const char *bus;    /* NULL to go by the ids */
  const char *reason; /* a few words for the trace, or NULL */
} earshot_options;

typedef enum earshot_kind { EARSHOT_CUE, EARSHOT_SOUND, EARSHOT_MUSIC } earshot_kind;

EARSHOT_API earshot_options earshot_default_options(void);

/* `file` must last as long as the engine. The macros below fill in the caller's own. */
EARSHOT_API earshot_result earshot_request(earshot_engine *engine, earshot_kind kind,
                                           const char *id, const earshot_options *options,
                                           const char *file, int line);

/* A cue; a track by its id or an alias; a track that takes over a music channel. */
#define earshot_play_cue(engine, id, /* options */...)                                             \
  earshot_request(engine, EARSHOT_CUE, id, __VA_ARGS__, __FILE__, __LINE__)
#define earshot_play_sound(engine, id, /* options */...)                                           \
  earshot_request(engine, EARSHOT_SOUND, id, __VA_ARGS__, __FILE__, __LINE__)
#define earshot_play_music(engine, id, /* options */...)                                           \
  earshot_request(engine, EARSHOT_MUSIC, id, __VA_ARGS__, __FILE__, __LINE__)

/* Every change is ramped: `seconds` may be 0, for the shortest ramp that does not click. */
EARSHOT_API void earshot_stop(earshot_engine *engine, earshot_handle handle, float seconds);
EARSHOT_API void earshot_stop_music(earshot_engine *engine, int channel, float seconds);
EARSHOT_API void earshot_stop_all(earshot_engine *engine, float seconds);
EARSHOT_API void earshot_set_volume(earshot_engine *engine, earshot_handle handle, float volume,
                                    float seconds);
EARSHOT_API void earshot_set_pitch(earshot_engine *engine, earshot_handle handle, float pitch,
                                   float seconds);
EARSHOT_API void earshot_set_position(earshot_engine *engine, earshot_handle handle,
                                      earshot_vector position);

/* True too for a loop that is held or virtual, and while it fades out. */
EARSHOT_API bool earshot_is_playing(earshot_engine *engine, earshot_handle handle);

/* Seconds into its clip, or -1 once it has ended. */
EARSHOT_API double earshot_playhead(earshot_engine *engine, earshot_handle handle);

/* With NULL there is no listener, and everything plays flat. */
EARSHOT_API void earshot_set_listener(earshot_engine *engine, const earshot_listener *listener);

/* Clears the cooldowns of cues and tracks. */
EARSHOT_API void earshot_reset_throttles(earshot_engine *engine);

EARSHOT_END

#endif
