#include "codec/decoders.h"

size_t window_read(window *view, void *bytes, size_t count) {
  if (view->position < 0 || view->position >= view->size)
    return 0;
  int64_t wanted = view->start + view->position;
  count = MIN(count, (size_t)(view->size - view->position));
  // Windows on several threads may share the stream.
  flockfile(view->stream);
  bool placed = ftello(view->stream) == wanted || fseeko(view->stream, wanted, SEEK_SET) == 0;
  count = placed ? fread(bytes, 1, count, view->stream) : 0;
  funlockfile(view->stream);
  view->position += (int64_t)count;
  return count;
}

int64_t window_seek(window *view, int64_t offset, int whence) {
  int64_t origin = whence == SEEK_CUR   ? view->position
                   : whence == SEEK_END ? view->size
                                        : 0,
          position;
  if (__builtin_add_overflow(origin, offset, &position) || position < 0)
    return -1;
  return view->position = position;
}

bool window_read_at(window *view, int64_t position, void *bytes, size_t count) {
  view->position = position;
  return window_read(view, bytes, count) == count;
}

uint64_t read_unsigned(const unsigned char *bytes, int count, bool big_endian) {
  uint64_t value = 0;
  for (int i = 0; i < count; i++)
    value = value << 8 | bytes[big_endian ? i : count - 1 - i];
  return value;
}

bool decoder_begin(earshot_clip *clip, int channels, int rate, earshot_error *error) {
  if (!clip->frames)
    return clip_reset(clip, channels, rate, error);
  if (channels == clip->channels && rate == clip->rate)
    return true;
  return fail_audio(error, "its format changes at %.2f s, from %d channels at %d Hz to %d at %d Hz",
                    (double)clip->frames / clip->rate, clip->channels, clip->rate, channels, rate);
}

typedef struct span_decoding {
  window view;
  earshot_clip *clip;
  span_decoder *decoder;
  atomic_bool failed;
} span_decoding;

static void decode_span(void *context, span frames) {
  span_decoding *job = context;
  if (!job->failed && !job->decoder(job->view, job->clip, frames))
    job->failed = true;
}

bool decode_in_spans(const window *view, earshot_clip *clip, size_t frames, span_decoder *decoder) {
  if (clip->frames || spans_for(frames, clip->rate) == 1)
    return false;
  span_decoding job = {.view = {view->stream, view->start, view->size, 0},
                       .clip = clip,
                       .decoder = decoder,
                       .failed = !clip_reserve(clip, frames, NULL)};
  if (!job.failed) {
    clip_set_frames(clip, frames);
    clip_each_span(clip, frames, decode_span, &job);
  }
  if (!job.failed)
    return true;
  // The length may be a lie, so the room that was made for it is given back.
  clip->frames = 0;
  clip_release(clip);
  return false;
}

void decoder_use_vorbis_order(earshot_clip *clip) {
  if (clip->channels < 3 || clip->channels == 4)
    return;
  clip->speakers[1] = SPEAKER_CENTRE;
  clip->speakers[2] = SPEAKER_RIGHT;
  for (int c = 3; c < clip->channels; c++)
    clip->speakers[c] = c % 2 ? SPEAKER_LEFT_SURROUND : SPEAKER_RIGHT_SURROUND;
  if (clip->channels == 7)
    clip->speakers[5] = SPEAKER_REAR_CENTRE;
  if (clip->channels > 5)
    clip->speakers[clip->channels - 1] = SPEAKER_LFE;
}

void decoder_use_channel_mask(earshot_clip *clip, uint32_t mask) {
  static const speaker by_bit[] = {
      SPEAKER_LEFT,          SPEAKER_RIGHT,          SPEAKER_CENTRE,         SPEAKER_LFE,
      SPEAKER_LEFT_SURROUND, SPEAKER_RIGHT_SURROUND, SPEAKER_LEFT,           SPEAKER_RIGHT,
      SPEAKER_REAR_CENTRE,   SPEAKER_LEFT_SURROUND,  SPEAKER_RIGHT_SURROUND, SPEAKER_CENTRE,
      SPEAKER_LEFT,          SPEAKER_CENTRE,         SPEAKER_RIGHT,          SPEAKER_LEFT_SURROUND,
      SPEAKER_REAR_CENTRE,   SPEAKER_RIGHT_SURROUND};
  mask &= (1U << COUNT(by_bit)) - 1;
  if (clip->channels < 3 || __builtin_popcount(mask) < clip->channels)
    return;
  for (int c = 0; c < clip->channels; c++, mask &= mask - 1)
    clip->speakers[c] = by_bit[__builtin_ctz(mask)];
}
