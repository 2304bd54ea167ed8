
#include "codec/codec.h"
#include "codec/sndfile_open.h"
#include "dsp/dither.h"
#include "dsp/kernels.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct wav_writer {
  FILE *stream;
  SNDFILE *file;
  int bits;
  size_t frames;
  sf_count_t position, size;
  unsigned char bytes[CHUNK * CLIP_MAX_CHANNELS * 4];
};

// libsndfile ignores a full disk when it closes, so it writes through a stream that remembers.
static sf_count_t sink_size(void *writer) {
  return ((wav_writer *)writer)->size;
}
static sf_count_t sink_tell(void *writer) {
  return ((wav_writer *)writer)->position;
}

static sf_count_t sink_seek(sf_count_t offset, int whence, void *user) {
  wav_writer *writer = user;
  if (fseeko(writer->stream, offset, whence) != 0)
    return -1;
  return writer->position = ftello(writer->stream);
}

static sf_count_t sink_write(const void *bytes, sf_count_t count, void *user) {
  wav_writer *writer = user;
  count = (sf_count_t)fwrite(bytes, 1, (size_t)count, writer->stream);
  writer->position += count;
  writer->size = MAX(writer->size, writer->position);
  return count;
}

static bool start(wav_writer *writer, const earshot_clip *format, earshot_error *error) {
  static SF_VIRTUAL_IO io = {sink_size, sink_seek, NULL, sink_write, sink_tell};
  SF_INFO info = {.samplerate = format->rate,
                  .channels = format->channels,
                  .format = SF_FORMAT_WAV | (writer->bits == 16   ? SF_FORMAT_PCM_16
                                             : writer->bits == 24 ? SF_FORMAT_PCM_24
                                                                  : SF_FORMAT_FLOAT)};
  char cause[256];
  int code;

  writer->file = sndfile_open(&io, SFM_WRITE, &info, writer, cause, &code);
  if (!writer->file)
    return fail(error, EARSHOT_ERROR_SYSTEM, "%s", cause);
  // The peak chunk holds the time of day.
  sf_command(writer->file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
  for (int i = 0; i < TAG_COUNT; i++)
    if (format->tags[i][0])
      sf_set_string(writer->file, sndfile_tags[i], format->tags[i]);
  SF_INSTRUMENT sampler = {
      .basenote = 60,
      .loop_count = 1,
      .loops = {{SF_LOOP_FORWARD, (uint32_t)format->loop.start, (uint32_t)format->loop.end, 0}}};
  if (format->loop.end)
    sf_command(writer->file, SFC_SET_INSTRUMENT, &sampler, sizeof sampler);
  return true;
}

static bool size_fits(size_t samples, int bits, earshot_error *error) {
  return samples * (size_t)bits / 8 < UINT32_MAX - 4096 ||
         fail(error, EARSHOT_ERROR_AUDIO, "it would pass the 4 GB limit of WAV");
}

wav_writer *wav_open(FILE *stream, const earshot_clip *format, size_t frames, int bits,
                     earshot_error *error) {
  if (!size_fits(frames * (size_t)format->channels, bits, error))
    return NULL;
  wav_writer *writer = malloc(sizeof *writer);
  if (!writer) {
    (void)fail_memory(error);
    return NULL;
  }
  memset(writer, 0, offsetof(wav_writer, bytes));
  writer->bits = bits;
  writer->stream = stream;
  if (start(writer, format, error))
    return writer;
  wav_close(writer);
  return NULL;
}

// Inlined with constant sizes, the copies become vector code. WAV and both CPUs are little-endian.
static inline void interleave(unsigned char *out, int32_t in[][CHUNK], size_t frames,
                              size_t channels, size_t width) {
  for (size_t i = 0; i < frames; i++)
    for (size_t c = 0; c < channels; c++)
      memcpy(out + (i * channels + c) * width, &in[c][i], width);
}

bool wav_append(wav_writer *writer, const earshot_clip *piece, earshot_error *error) {
  size_t width = (size_t)writer->bits / 8, channels = (size_t)piece->channels;
  int32_t planes[CLIP_MAX_CHANNELS][CHUNK];
  if (!size_fits((writer->frames + piece->frames) * channels, writer->bits, error))
    return false;
  for (size_t first = 0; first < piece->frames; first += CHUNK) {
    size_t count = MIN(piece->frames - first, (size_t)CHUNK);
    for (int c = 0; c < piece->channels; c++) {
      if (width == 4)
        memcpy(planes[c], piece->plane[c] + first, count * width);
      else
        dither_samples(piece->plane[c] + first, count, c, writer->frames + first, writer->bits,
                       planes[c]);
    }
    if (width == 2 && channels == 1)
      interleave(writer->bytes, planes, count, 1, 2);
    else if (width == 2 && channels == 2)
      interleave(writer->bytes, planes, count, 2, 2);
    else if (width == 2)
      interleave(writer->bytes, planes, count, channels, 2);
    else if (width == 3)
      interleave(writer->bytes, planes, count, channels, 3);
    else
      interleave(writer->bytes, planes, count, channels, 4);
    sf_count_t size = (sf_count_t)(count * channels * width);
    if (sf_write_raw(writer->file, writer->bytes, size) != size)
      return fail(error, EARSHOT_ERROR_SYSTEM, "%s", strerror(errno));
  }
  writer->frames += piece->frames;
  return true;
}

void wav_close(wav_writer *writer) {
  if (writer && writer->file)
    sf_close(writer->file);
  free(writer);
}
