#include "codec/decoders.h"
#include "codec/sndfile_open.h"

#include <stdlib.h>

enum { READ_SAMPLES = 8192 };

static sf_count_t view_size(void *view) {
  return ((window *)view)->size;
}
static sf_count_t view_tell(void *view) {
  return ((window *)view)->position;
}
static sf_count_t view_seek(sf_count_t offset, int whence, void *view) {
  return window_seek(view, offset, whence);
}
static sf_count_t view_read(void *bytes, sf_count_t count, void *view) {
  return (sf_count_t)window_read(view, bytes, (size_t)count);
}

static SNDFILE *open_view(window *view, SF_INFO *info, char cause[256], int *code) {
  static SF_VIRTUAL_IO io = {view_size, view_seek, view_read, NULL, view_tell};
  *info = (SF_INFO){0};
  view->position = 0;
  return sndfile_open(&io, SFM_READ, info, view, cause, code);
}

static speaker speaker_for(int position) {
  switch (position) {
  case SF_CHANNEL_MAP_LEFT:
  case SF_CHANNEL_MAP_FRONT_LEFT:
  case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
  case SF_CHANNEL_MAP_TOP_FRONT_LEFT:
    return SPEAKER_LEFT;
  case SF_CHANNEL_MAP_RIGHT:
  case SF_CHANNEL_MAP_FRONT_RIGHT:
  case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
  case SF_CHANNEL_MAP_TOP_FRONT_RIGHT:
    return SPEAKER_RIGHT;
  case SF_CHANNEL_MAP_REAR_LEFT:
  case SF_CHANNEL_MAP_SIDE_LEFT:
  case SF_CHANNEL_MAP_TOP_REAR_LEFT:
    return SPEAKER_LEFT_SURROUND;
  case SF_CHANNEL_MAP_REAR_RIGHT:
  case SF_CHANNEL_MAP_SIDE_RIGHT:
  case SF_CHANNEL_MAP_TOP_REAR_RIGHT:
    return SPEAKER_RIGHT_SURROUND;
  case SF_CHANNEL_MAP_REAR_CENTER:
  case SF_CHANNEL_MAP_TOP_REAR_CENTER:
    return SPEAKER_REAR_CENTRE;
  case SF_CHANNEL_MAP_LFE:
    return SPEAKER_LFE;
  default:
    return SPEAKER_CENTRE;
  }
}

static bool read_layout(SNDFILE *file, int format, earshot_clip *clip, earshot_error *error) {
  int map[CLIP_MAX_CHANNELS];
  if (clip->channels < 3)
    return true;
  if (sf_command(file, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT)
    return fail_audio(error, "it is ambisonic B-format; decode it to speaker channels first");
  if ((format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG)
    decoder_use_vorbis_order(clip);
  else if (sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map, clip->channels * (int)sizeof *map))
    for (int c = 0; c < clip->channels; c++)
      if (map[c] != SF_CHANNEL_MAP_INVALID)
        clip->speakers[c] = speaker_for(map[c]);
  return true;
}

static void read_metadata(SNDFILE *file, int format, earshot_clip *clip) {
  int coding = format & SF_FORMAT_SUBMASK;
  clip->bits = coding == SF_FORMAT_PCM_24 || coding == SF_FORMAT_PCM_32  ? 24
               : coding == SF_FORMAT_FLOAT || coding == SF_FORMAT_DOUBLE ? 32
                                                                         : 0;
  for (int i = 0; i < TAG_COUNT; i++) {
    const char *text = sf_get_string(file, sndfile_tags[i]);
    if (text)
      snprintf(clip->tags[i], CLIP_TAG_SIZE, "%s", text);
  }
  // The loop's mode is ignored because FL Studio writes one that libsndfile reads as "none".
  SF_INSTRUMENT sampler;
  if ((format & SF_FORMAT_TYPEMASK) != SF_FORMAT_AIFF &&
      sf_command(file, SFC_GET_INSTRUMENT, &sampler, sizeof sampler) && sampler.loop_count > 0)
    clip->loop = (earshot_loop){sampler.loops[0].start, sampler.loops[0].end};
}

static bool decode_span(window view, earshot_clip *clip, span frames) {
  float chunk[READ_SAMPLES];
  char cause[256];
  SF_INFO info;
  SNDFILE *file = open_view(&view, &info, cause, &(int){0});
  if (!file)
    return false;
  bool whole = info.channels == clip->channels &&
               sf_seek(file, (sf_count_t)frames.first, SEEK_SET) == (sf_count_t)frames.first;
  for (size_t at = frames.first, count; whole && at < frames.end; at += count) {
    count = MIN(frames.end - at, COUNT(chunk) / (size_t)clip->channels);
    whole = sf_readf_float(file, chunk, (sf_count_t)count) == (sf_count_t)count && !sf_error(file);
    if (whole)
      clip_put_interleaved(clip, at, count, chunk);
  }
  sf_close(file);
  return whole;
}

static bool read_samples(const window *view, SNDFILE *file, const SF_INFO *info, earshot_clip *clip,
                         earshot_error *error) {
  float chunk[READ_SAMPLES];
  // A streamed FLAC states no length, and that of MP3 inside WAV is a guess.
  bool length_is_exact = info->frames != SF_COUNT_MAX &&
                         (info->format & SF_FORMAT_SUBMASK) != SF_FORMAT_MPEG_LAYER_III;
  if (length_is_exact &&
      !clip_length_allowed((size_t)info->frames, clip->channels, clip->rate, error))
    return false;
  // Only plain samples are sure to be where a seek puts them: FLAC would hide missing frames.
  if (length_is_exact && (info->format & SF_FORMAT_SUBMASK) <= SF_FORMAT_DOUBLE &&
      (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC &&
      decode_in_spans(view, clip, (size_t)info->frames, decode_span))
    return true;
  sf_count_t total = 0;
  for (sf_count_t count = 1; count > 0; total += count) {
    // Reading past the stated end would take a tag that was appended there for damage.
    count = (sf_count_t)COUNT(chunk) / clip->channels;
    count = sf_readf_float(file, chunk, length_is_exact ? MIN(count, info->frames - total) : count);
    if (sf_error(file))
      return fail_audio(error, "it is truncated or damaged at %.2f s: %s",
                        (double)(total + count) / clip->rate, sf_strerror(file));
    if (count > 0 && !clip_append_interleaved(clip, chunk, (size_t)count, error))
      return false;
  }
  if (length_is_exact && total < info->frames)
    return fail_audio(error, "it is truncated: its header promises %lld frames, and %lld are there",
                      (long long)info->frames, (long long)total);
  return true;
}

bool decode_with_sndfile(window *view, earshot_clip *clip, earshot_error *error) {
  SF_INFO info;
  char cause[256];
  int code;
  SNDFILE *file = open_view(view, &info, cause, &code);
  if (!file && code == SF_ERR_UNRECOGNISED_FORMAT)
    return fail_audio(
        error, "it is not audio in a known format (WAV, AIFF, CAF, FLAC, Ogg Vorbis, Opus or MP3)");
  if (!file)
    return fail_audio(error, "its header is truncated, damaged or of an unsupported kind: %s",
                      cause);
  bool decoded = decoder_begin(clip, info.channels, info.samplerate, error) &&
                 read_layout(file, info.format, clip, error) &&
                 read_samples(view, file, &info, clip, error);
  if (decoded)
    read_metadata(file, info.format, clip);
  sf_close(file);
  return decoded;
}

bool decode_flac(window *view, earshot_clip *clip, earshot_error *error) {
  enum { COMMENT_BLOCK = 4, LAST_BLOCK = 0x80 };
  unsigned char head[26];
  if (!window_read_at(view, 0, head, sizeof head))
    return fail_audio(error, "it is truncated: it ends inside its header");
  int bits = ((head[20] & 1) << 4 | head[21] >> 4) + 1;
  if (bits != 8 && bits != 16 && bits != 24)
    return fail_audio(error, "%d-bit FLAC is not supported; save it with 8, 16 or 24 bits", bits);
  if (!decode_with_sndfile(view, clip, error))
    return false;
  for (int64_t at = 4; window_read_at(view, at, head, 4);) {
    size_t size = read_unsigned(head + 1, 3, true);
    if ((head[0] & ~LAST_BLOCK) == COMMENT_BLOCK) {
      unsigned char *block = malloc(size + 1);
      bool applied =
          block ? comments_apply(block, window_read(view, block, size), clip->rate, clip, error)
                : fail_memory(error);
      free(block);
      return applied;
    }
    if (head[0] & LAST_BLOCK)
      break;
    at += 4 + (int64_t)size;
  }
  return true;
}
