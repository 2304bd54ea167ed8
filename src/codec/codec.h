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

// Writes audio that arrives in pieces. The file appears when it is closed and kept.
typedef struct wav_writer wav_writer;

// `format` gives the rate, channels, loop and tags; `frames` is the length to come.
wav_writer *wav_open(const char *path, const earshot_clip *format, size_t frames, int bits,
                     earshot_error *error);
bool wav_append(wav_writer *writer, const earshot_clip *piece, earshot_error *error);
bool wav_close(wav_writer *writer, bool keep, earshot_error *error);

// In place. The length and the loop's length are scaled to the nearest frame. A `circle` is
// treated as looping whole, so that its wrap stays as clean as it was.
bool codec_resample(earshot_clip *clip, int rate, bool circle, earshot_error *error);

#endif
