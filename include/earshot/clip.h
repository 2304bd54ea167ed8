/* Audio in memory. Any thread may call these; a clip that is being changed belongs to one thread.
 */
#ifndef EARSHOT_CLIP_H
#define EARSHOT_CLIP_H

#include <earshot/error.h>

EARSHOT_BEGIN

typedef struct earshot_clip earshot_clip;

/* In frames. `end` is exclusive, and 0 when there is no loop. */
typedef struct earshot_loop {
  size_t start, end;
} earshot_loop;

typedef struct earshot_clip_info {
  int rate, channels;
  size_t frames;
  earshot_loop loop;
} earshot_clip_info;

typedef enum earshot_format {
  EARSHOT_FORMAT_WAV,
  EARSHOT_FORMAT_FLAC,
  EARSHOT_FORMAT_OGG,
  EARSHOT_FORMAT_OPUS
} earshot_format;

/* Zero means the default. */
typedef struct earshot_encoding {
  earshot_format format;
  int bits;    /* 16 (the default) or 24, both dithered, or 32 for float WAV */
  int quality; /* for Ogg Vorbis and Opus: 1 to 10, and 6 by default */
} earshot_encoding;

/* Copies interleaved samples: up to eight channels, in WAV order. */
EARSHOT_API EARSHOT_CHECKED earshot_clip *
earshot_clip_create(const earshot_clip_info *info, const float *samples, earshot_error *error);

/* Decodes a whole WAV, AIFF, CAF, FLAC, Ogg Vorbis, Opus or MP3 file, with its loop points. */
EARSHOT_API EARSHOT_CHECKED earshot_clip *earshot_clip_read(const char *path, earshot_error *error);

/* The file appears complete or not at all. Missing folders are created. */
EARSHOT_API EARSHOT_CHECKED bool earshot_clip_write(const earshot_clip *clip, const char *path,
                                                    const earshot_encoding *encoding,
                                                    earshot_error *error);

/* Lets the analysis and mastering of a long clip use up to `threads` threads, counting the
 * caller's; 0 means one a core. A new clip uses only the caller's. No result depends on it. */
EARSHOT_API void earshot_clip_use_threads(earshot_clip *clip, int threads);

EARSHOT_API earshot_clip_info earshot_clip_describe(const earshot_clip *clip);

/* Fills `samples` with frames x channels interleaved values. */
EARSHOT_API void earshot_clip_samples(const earshot_clip *clip, float *samples);

EARSHOT_API void earshot_clip_destroy(earshot_clip *clip);

EARSHOT_END

#endif
