// Picks a decoder from a file's first bytes, and vets what it decoded.
#include "base/file.h"
#include "base/path.h"
#include "codec/codec.h"
#include "codec/decoders.h"
#include "dsp/level.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// 180 dB over full scale. Squares and sums of anything smaller stay finite.
#define LARGEST_SAMPLE 1e9F

bool codec_knows_extension(const char *path) {
  static const char *const known[] = {".wav",  ".wave", ".bwf",  ".rf64", ".w64", ".aif",  ".aiff",
                                      ".aifc", ".caf",  ".flac", ".ogg",  ".oga", ".opus", ".mp3"};
  for (size_t i = 0; i < COUNT(known); i++)
    if (strcasecmp(path_extension(path), known[i]) == 0)
      return true;
  return false;
}

// Moves the window past any ID3 tags and the zeros that pad them.
static void skip_id3(window *view) {
  unsigned char head[10];
  int64_t start = 0;
  while (window_read_at(view, start, head, sizeof head) && memcmp(head, "ID3", 3) == 0)
    start += (head[5] & 0x10 ? 20 : 10) + ((head[6] & 127) << 21 | (head[7] & 127) << 14 |
                                           (head[8] & 127) << 7 | (head[9] & 127));
  for (int64_t limit = start + 8192;
       start < limit && window_read_at(view, start, head, 1) && !head[0];)
    start++;
  *view = (window){view->stream, start, view->size - start, 0};
}

static bool decode(FILE *stream, earshot_clip *clip, earshot_error *error) {
  static const char lfs_pointer[] = "version https://git-lfs";
  window view = {.stream = stream, .size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0};
  if (view.size <= 0)
    return fail_audio(error, "the file is empty");
  unsigned char head[32] = {0};
  window_read(&view, head, sizeof head);
  if (memcmp(head, lfs_pointer, sizeof lfs_pointer - 1) == 0)
    return fail_audio(error, "it is a Git LFS pointer, not audio; run `git lfs pull`");
  bool tagged = memcmp(head, "ID3", 3) == 0;
  skip_id3(&view);
  if (view.size <= 0 && tagged)
    return fail_audio(error, "it is truncated: it ends inside its ID3 tag");
  window_read(&view, head, sizeof head);
  view.position = 0;
  if (memcmp(head, "OggS", 4) == 0)
    return decode_ogg(&view, clip, error);
  if (memcmp(head, "fLaC", 4) == 0)
    return decode_flac(&view, clip, error);
  if ((head[0] == 0xFF && (head[1] & 0xE0) == 0xE0) || (tagged && memcmp(head, "RIFF", 4) != 0))
    return decode_mpeg(&view, clip, error);
  return chunks_are_whole(&view, error) && decode_with_sndfile(&view, clip, error);
}

static bool vet(earshot_clip *clip, earshot_error *error) {
  if (!clip->frames)
    return fail_audio(error, "it is empty: it has a header but no audio");
  clip_stats stats = clip_survey(clip);
  for (int c = 0; c < clip->channels; c++) {
    if (stats.of[c].peak <= LARGEST_SAMPLE)
      continue;
    size_t at = 0;
    while (fabsf(clip->plane[c][at]) <= LARGEST_SAMPLE)
      at++;
    float bad = clip->plane[c][at];
    return fail_audio(error, "channel %d holds %s at frame %zu (%.3f s)", c + 1,
                      isnan(bad)   ? "a NaN"
                      : isinf(bad) ? "an infinite sample"
                                   : "a sample more than 180 dB over full scale",
                      at, (double)at / clip->rate);
  }
  // Editors mark "no loop" with one that is a frame long or less.
  if (clip->loop.end <= clip->loop.start + 1)
    clip->loop = (earshot_loop){0};
  if (clip->loop.end && clip->loop.start + 1 >= clip->frames)
    return fail_audio(error, "its loop starts at frame %zu, but it has only %zu frames",
                      clip->loop.start, clip->frames);
  clip->loop.end = MIN(clip->loop.end, clip->frames);
  return true;
}

bool codec_read(FILE *stream, earshot_clip *clip, earshot_error *error) {
  clip->frames = 0;
  bool decoded = decode(stream, clip, error);
  if (ferror(stream))
    return fail_system(error, "read", "it");
  return decoded && vet(clip, error);
}

bool codec_read_path(const char *path, earshot_clip *clip, earshot_error *error) {
  FILE *stream = input_open(path, error);
  if (!stream)
    return false;
  bool read = codec_read(stream, clip, error);
  fclose(stream);
  return read;
}

static earshot_clip *keep_if(bool filled, earshot_clip *clip, earshot_error *error) {
  if (filled)
    return clip;
  if (!clip)
    (void)fail_memory(error);
  earshot_clip_destroy(clip);
  return NULL;
}

earshot_clip *earshot_clip_read(const char *path, earshot_error *error) {
  earshot_clip *clip = calloc(1, sizeof *clip);
  clip = keep_if(clip && codec_read_path(path, clip, error), clip, error);
  if (!clip && error && error->status == EARSHOT_ERROR_AUDIO)
    error_prefix(error, path);
  return clip;
}

static bool fill(earshot_clip *clip, const earshot_clip_info *info, const float *samples,
                 earshot_error *error) {
  if (!clip_reset(clip, info->channels, info->rate, error) ||
      !clip_append_interleaved(clip, samples, info->frames, error))
    return false;
  clip->loop = info->loop;
  return vet(clip, error);
}

earshot_clip *earshot_clip_create(const earshot_clip_info *info, const float *samples,
                                  earshot_error *error) {
  earshot_clip *clip = calloc(1, sizeof *clip);
  return keep_if(clip && fill(clip, info, samples, error), clip, error);
}
