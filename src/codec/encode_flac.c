// libsndfile cannot write loop comments, so libFLAC is called directly.
#include "codec/encoders.h"
#include "dsp/dither.h"

#include <FLAC/stream_encoder.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static FLAC__StreamEncoderWriteStatus put(const FLAC__StreamEncoder *encoder,
                                          const FLAC__byte bytes[], size_t size, uint32_t samples,
                                          uint32_t frame, void *stream) {
  (void)encoder, (void)samples, (void)frame;
  return fwrite(bytes, 1, size, stream) == size ? FLAC__STREAM_ENCODER_WRITE_STATUS_OK
                                                : FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
}

static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder *encoder, FLAC__uint64 offset,
                                          void *stream) {
  (void)encoder;
  return fseeko(stream, (off_t)offset, SEEK_SET) == 0 ? FLAC__STREAM_ENCODER_SEEK_STATUS_OK
                                                      : FLAC__STREAM_ENCODER_SEEK_STATUS_ERROR;
}

static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder *encoder, FLAC__uint64 *offset,
                                          void *stream) {
  (void)encoder;
  *offset = (FLAC__uint64)ftello(stream);
  return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

static bool encode_samples(FLAC__StreamEncoder *encoder, const earshot_clip *clip, int bits) {
  int32_t samples[CLIP_MAX_CHANNELS][CHUNK];
  const FLAC__int32 *planes[CLIP_MAX_CHANNELS];
  for (size_t first = 0; first < clip->frames; first += CHUNK) {
    size_t count = MIN(clip->frames - first, (size_t)CHUNK);
    for (int c = 0; c < clip->channels; c++) {
      dither_samples(clip->plane[c] + first, count, c, first, bits, samples[c]);
      planes[c] = samples[c];
    }
    if (!FLAC__stream_encoder_process(encoder, planes, (uint32_t)count))
      return false;
  }
  return FLAC__stream_encoder_finish(encoder);
}

bool encode_flac(const earshot_clip *clip, int bits, FILE *stream, earshot_error *error) {
  FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
  if (!encoder)
    return fail_memory(error);
  comment_list comments = comments_for(clip, clip->rate);
  FLAC__StreamMetadata_VorbisComment_Entry entries[MAX_COMMENTS];
  FLAC__StreamMetadata block = {.type = FLAC__METADATA_TYPE_VORBIS_COMMENT,
                                .length = 8,
                                .data.vorbis_comment = {.num_comments = (uint32_t)comments.count,
                                                        .comments = entries}},
                       *blocks = &block;
  for (int i = 0; i < comments.count; i++) {
    entries[i] = (FLAC__StreamMetadata_VorbisComment_Entry){(uint32_t)strlen(comments.text[i]),
                                                            (FLAC__byte *)comments.text[i]};
    block.length += 4 + entries[i].length;
  }
  FLAC__stream_encoder_set_channels(encoder, (uint32_t)clip->channels);
  FLAC__stream_encoder_set_bits_per_sample(encoder, (uint32_t)bits);
  FLAC__stream_encoder_set_sample_rate(encoder, (uint32_t)clip->rate);
  FLAC__stream_encoder_set_streamable_subset(encoder, false);
  FLAC__stream_encoder_set_compression_level(encoder, 5);
  bool written = FLAC__stream_encoder_set_metadata(encoder, &blocks, 1) &&
                 FLAC__stream_encoder_init_stream(encoder, put, seek, tell, NULL, stream) ==
                     FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
                 encode_samples(encoder, clip, bits);
  if (!written)
    error_set(error, EARSHOT_ERROR_SYSTEM, "%s",
              ferror(stream) ? strerror(errno)
                             : FLAC__stream_encoder_get_resolved_state_string(encoder));
  FLAC__stream_encoder_delete(encoder);
  return written;
}
