// What the decoders share. Each one appends to the clip.
#ifndef EARSHOT_CODEC_DECODERS_H
#define EARSHOT_CODEC_DECODERS_H

#include "base/split.h"

#include <stdio.h>

// A stretch of a stream that a decoder sees as a whole file.
typedef struct window {
  FILE *stream;
  int64_t start, size, position;
} window;

size_t window_read(window *view, void *bytes, size_t count);
int64_t window_seek(window *view, int64_t offset, int whence);
bool window_read_at(window *view, int64_t position, void *bytes, size_t count);

uint64_t read_unsigned(const unsigned char *bytes, int count, bool big_endian);

// Gives the clip its format or, if it has one, checks that the next stretch of audio matches.
bool decoder_begin(earshot_clip *clip, int channels, int rate, earshot_error *error);

// Opens the file afresh, and fills in exactly the span's frames or is false.
typedef bool span_decoder(window view, earshot_clip *clip, span frames);

// Decodes a long file that states its length as spans, which idle workers can share. False, with
// nothing added, for any other or if the spans do not add up: decoding it straight through
// then finds out why.
bool decode_in_spans(const window *view, earshot_clip *clip, size_t frames, span_decoder *decoder);

// Vorbis and Opus put the centre second and the LFE last.
void decoder_use_vorbis_order(earshot_clip *clip);

// Speakers from the bits of a WAV channel mask, if it has one for each channel.
void decoder_use_channel_mask(earshot_clip *clip, uint32_t mask);

bool decode_with_sndfile(window *view, earshot_clip *clip, earshot_error *error);
bool decode_flac(window *view, earshot_clip *clip, earshot_error *error);
bool decode_ogg(window *view, earshot_clip *clip, earshot_error *error);
bool decode_mpeg(window *view, earshot_clip *clip, earshot_error *error);

// Fails if a WAV, AIFF or CAF file holds less audio than its header promises.
bool chunks_are_whole(window *view, earshot_error *error);

// Takes tags and loop points from a Vorbis comment block. Loop points count frames at `rate`.
bool comments_apply(const unsigned char *block, size_t size, int rate, earshot_clip *clip,
                    earshot_error *error);

#define fail_audio(error, ...) fail(error, EARSHOT_ERROR_AUDIO, __VA_ARGS__)

#endif
