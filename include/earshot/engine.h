/* The engine that a game links. One thread, the audio thread, calls earshot_render; any others
 * may make the other calls. Nothing may be in a call while the engine is destroyed. */
#ifndef EARSHOT_ENGINE_H
#define EARSHOT_ENGINE_H

#include <earshot/preset.h>
#include <earshot/trace.h>

EARSHOT_BEGIN

/* Each is at most 4096. `voices` is all but the music, and `music` counts channels. */
typedef struct earshot_limits {
  int voices, sfx, voice, ambience, music;
} earshot_limits;

/* An asset or a catalogue, by its path in the library. The bytes must outlast the engine. */
typedef struct earshot_memory_file {
  const char *path;
  const void *bytes;
  size_t size;
} earshot_memory_file;

/* Zero means the default, which is the preset's where it has one. */
typedef struct earshot_config {
  const char *library; /* files are sought here, then in each search path, then in memory */
  const char *const *search_paths;
  size_t search_path_count;
  const earshot_memory_file *files;
  size_t file_count;
  const earshot_preset *preset;
  int rate;    /* the device's, from 8000 to 192000 */
  int workers; /* loading threads: one fewer than there are cores */
  int player;  /* whose events are heard: 1 */
  uint64_t seed;
  earshot_limits limits;
  earshot_log log; /* runs inside an engine call, so it must not call the engine */
  earshot_trace trace;
  const char *capture; /* a scenario file in which to record every call */
} earshot_config;

/* Reads the catalogues and starts loading the `startup` tracks. */
EARSHOT_API EARSHOT_CHECKED earshot_engine *earshot_engine_create(const earshot_config *config,
                                                                  earshot_error *error);

/* Also ends the capture, if there is one. */
EARSHOT_API void earshot_engine_destroy(earshot_engine *engine);

/* Audio thread. Interleaved stereo, any number of frames. It never allocates, locks or waits. */
EARSHOT_API void earshot_render(earshot_engine *engine, float *out, size_t frames);

/* Call once a game frame. It starts what has loaded, brings back loops and frees what is unused. */
EARSHOT_API void earshot_update(earshot_engine *engine);

/* The frame on which a call made now takes effect. */
EARSHOT_API uint64_t earshot_now(earshot_engine *engine);

/* Makes the calls that follow take effect no sooner than `frame`. The clock never goes back. */
EARSHOT_API void earshot_schedule(earshot_engine *engine, uint64_t frame);

/* Completes the capture file, which does not exist until then. */
EARSHOT_API EARSHOT_CHECKED bool earshot_end_capture(earshot_engine *engine, earshot_error *error);

EARSHOT_END

#endif
