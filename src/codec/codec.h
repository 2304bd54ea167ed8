// Reading, writing and resampling audio.
#ifndef EARSHOT_CODEC_CODEC_H
#define EARSHOT_CODEC_CODEC_H

#include "base/clip.h"

#include <stdio.h>

// Replaces the contents of `clip`, reusing its memory. A message about the audio itself does not
// name the file; the caller does.
bool codec_read(FILE *stream, earshot_clip *clip, earshot_error *error);
bool codec_read_path(const char *path, earshot_clip *clip, earshot_error *error);

// Whether the name ends as an audio file's does, in any letter case.
bool codec_knows_extension(const char *path);

// In the order of earshot_format; each is also its extension.
extern const char *const format_names[];

static inline bool format_is_lossy(earshot_format format) {
  return format >= EARSHOT_FORMAT_OGG;
}

// Fills in the defaults, and refuses what the format cannot hold.
bool encoding_settle(earshot_encoding *encoding, int rate, earshot_error *error);

// Writes the whole file to a stream, which must be able to seek for WAV and FLAC.
bool codec_encode(const earshot_clip *clip, const earshot_encoding *settled, FILE *stream,
                  earshot_error *error);

// Writes WAV audio that arrives in pieces.
typedef struct wav_writer wav_writer;

// `format` gives the rate, channels, loop and tags; `frames` is the length to come, if known.
wav_writer *wav_open(FILE *stream, const earshot_clip *format, size_t frames, int bits,
                     earshot_error *error);
bool wav_append(wav_writer *writer, const earshot_clip *piece, earshot_error *error);

// Completes the header. Whether that worked shows in the stream's error flag.
void wav_close(wav_writer *writer);

// In place. The length and the loop's length are scaled to the nearest frame. A `circle` is
// treated as looping whole, so that its wrap stays as clean as it was.
bool codec_resample(earshot_clip *clip, int rate, bool circle, earshot_error *error);

#endif
