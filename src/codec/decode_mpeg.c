// libsndfile stops at its guess of an MP3's length, so libmpg123 is called directly.
#include "codec/decoders.h"

#include <mpg123.h>

static ssize_t mpeg_read(void *view, void *bytes, size_t count) {
  return (ssize_t)window_read(view, bytes, count);
}
static off_t mpeg_seek(void *view, off_t offset, int whence) {
  return window_seek(view, offset, whence);
}

static void read_tags(mpg123_handle *decoder, earshot_clip *clip) {
  mpg123_id3v2 *id3 = NULL;
  if (mpg123_id3(decoder, NULL, &id3) != MPG123_OK || !id3)
    return;
  static const char *const frames[TAG_COUNT] = {"TIT2", "TPE1", "TCOP"};
  for (size_t i = 0; i < id3->texts; i++)
    for (int tag = 0; tag < TAG_COUNT; tag++)
      if (id3->text[i].text.p && __builtin_memcmp(id3->text[i].id, frames[tag], 4) == 0)
        snprintf(clip->tags[tag], CLIP_TAG_SIZE, "%s", id3->text[i].text.p);
}

static bool read_frames(mpg123_handle *decoder, earshot_clip *clip, earshot_error *error) {
  long rate = 0, delay = -1;
  int channels = 0, encoding;
  if (mpg123_getformat(decoder, &rate, &channels, &encoding) != MPG123_OK)
    return fail_audio(error, "it is not audio: no MP3 frames were found in it");
  // Only an encoder's info frame states the length; without one, mpg123 guesses.
  mpg123_getstate(decoder, MPG123_ENC_DELAY, &delay, NULL);
  off_t promised = delay >= 0 ? mpg123_length(decoder) : 0;
  for (int status = MPG123_NEW_FORMAT; status != MPG123_DONE;) {
    if (status == MPG123_NEW_FORMAT &&
        (mpg123_getformat(decoder, &rate, &channels, &encoding) != MPG123_OK ||
         !decoder_begin(clip, channels, (int)rate, error)))
      return false;
    float chunk[8192];
    size_t bytes = 0;
    status = mpg123_read(decoder, chunk, sizeof chunk, &bytes);
    if (!clip_append_interleaved(clip, chunk, bytes / sizeof *chunk / (size_t)channels, error))
      return false;
    // Cutting tools leave a partial last frame.
    if (status == MPG123_NEED_MORE ||
        (status == MPG123_ERR && mpg123_errcode(decoder) == MPG123_ERR_READER))
      break;
    if (status == MPG123_ERR)
      return fail_audio(error, "it is damaged at %.2f s: %s", (double)clip->frames / clip->rate,
                        mpg123_strerror(decoder));
  }
  if ((off_t)clip->frames + 1152 < promised)
    return fail_audio(error, "it is truncated: its header promises %lld frames, and %zu are there",
                      (long long)promised, clip->frames);
  read_tags(decoder, clip);
  return true;
}

bool decode_mpeg(window *view, earshot_clip *clip, earshot_error *error) {
  window whole = {view->stream, 0, view->start + view->size, 0};
  mpg123_handle *decoder = mpg123_new(NULL, NULL);
  if (!decoder)
    return fail_memory(error);
  mpg123_param(decoder, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS, 0);
  mpg123_param(decoder, MPG123_RESYNC_LIMIT, -1, 0);
  mpg123_replace_reader_handle(decoder, mpeg_read, mpeg_seek, NULL);
  bool decoded =
      mpg123_open_handle(decoder, &whole) == MPG123_OK
          ? read_frames(decoder, clip, error)
          : fail_audio(error, "it cannot be opened as MP3: %s", mpg123_strerror(decoder));
  mpg123_delete(decoder);
  return decoded;
}
