// What the encoders share.
#ifndef EARSHOT_CODEC_ENCODERS_H
#define EARSHOT_CODEC_ENCODERS_H

#include "base/clip.h"

#include <stdio.h>

#define ENCODER_NAME "earshot"

enum { MAX_COMMENTS = TAG_COUNT + 2 };

// KEY=value texts for a clip's tags and loop points.
typedef struct comment_list {
  char text[MAX_COMMENTS][CLIP_TAG_SIZE + 16];
  int count;
} comment_list;

// Loop points count frames at `rate`.
comment_list comments_for(const earshot_clip *clip, int rate);

bool encode_flac(const earshot_clip *clip, int bits, FILE *stream, earshot_error *error);
bool encode_vorbis(const earshot_clip *clip, int quality, FILE *stream, earshot_error *error);
bool encode_opus(const earshot_clip *clip, int quality, FILE *stream, earshot_error *error);

#endif
