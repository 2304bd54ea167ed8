// Vorbis comments, as Ogg Vorbis, Opus and FLAC carry them.
#include "codec/decoders.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LOOP_START, LOOP_LENGTH, LOOP_END, LOOP_KEYS };

// A count of frames, or a time with a colon such as 1:02.5. Negative if it is neither.
static double parse_position(const char *text, int rate) {
  double value = 0, field = 0, fraction = 0;
  bool is_time = strchr(text, ':') != NULL;
  for (text += strspn(text, " "); *text && !isspace((unsigned char)*text); text++) {
    if (isdigit((unsigned char)*text) && fraction > 0) {
      field += (*text - '0') * fraction;
      fraction /= 10;
    } else if (isdigit((unsigned char)*text)) {
      field = field * 10 + (*text - '0');
    } else if (*text == ':' && fraction == 0) {
      value = (value + field) * 60;
      field = 0;
    } else if (*text == '.' && fraction == 0) {
      fraction = 0.1;
    } else {
      return -1;
    }
  }
  value = is_time ? round((value + field) * rate) : field;
  return value == floor(value) && value < 1e15 ? value : -1;
}

static bool apply_comment(char *key, double loop[LOOP_KEYS], int rate, earshot_clip *clip,
                          earshot_error *error) {
  static const char *const tag_keys[TAG_COUNT] = {"TITLE", "ARTIST", "COPYRIGHT"};
  static const char *const loop_keys[LOOP_KEYS] = {"START", "LENGTH", "END"};
  char *value = strchr(key, '=');
  if (!value || !value[1])
    return true;
  *value++ = '\0';
  for (int i = 0; i < TAG_COUNT; i++)
    if (strcasecmp(key, tag_keys[i]) == 0)
      snprintf(clip->tags[i], CLIP_TAG_SIZE, "%s", value);
  if (strcasecmp(key, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK") == 0)
    decoder_use_channel_mask(clip, (uint32_t)strtoul(value, NULL, 16));
  for (int i = 0; i < LOOP_KEYS && strncasecmp(key, "LOOP", 4) == 0; i++)
    if (strcasecmp(key + 4 + (key[4] == '_'), loop_keys[i]) == 0 &&
        (loop[i] = parse_position(value, rate)) < 0)
      return fail_audio(
          error, "its %s tag is \"%s\"; expected a whole number of frames or a time like 0:12.5",
          key, value);
  return true;
}

// Steps over a 32-bit length and the bytes that it counts. NULL if they are not all there.
static const unsigned char *take_counted(const unsigned char **at, const unsigned char *end,
                                         size_t *length) {
  if (end - *at < 4 || (*length = read_unsigned(*at, 4, false)) > (size_t)(end - *at) - 4)
    return NULL;
  *at += 4 + *length;
  return *at - *length;
}

bool comments_apply(const unsigned char *block, size_t size, int rate, earshot_clip *clip,
                    earshot_error *error) {
  const unsigned char *end = block + size, *text;
  size_t length;
  if (!take_counted(&block, end, &length) || end - block < 4)
    return true;
  uint64_t count = read_unsigned(block, 4, false);
  block += 4;
  double loop[LOOP_KEYS] = {-1, -1, -1};
  for (; count && (text = take_counted(&block, end, &length)); count--) {
    char comment[CLIP_TAG_SIZE];
    snprintf(comment, sizeof comment, "%.*s", (int)MIN(length, sizeof comment), (const char *)text);
    if (!apply_comment(comment, loop, rate, clip, error))
      return false;
  }
  if (loop[LOOP_START] < 0 && loop[LOOP_LENGTH] <= 0 && loop[LOOP_END] <= 0)
    return true;
  double start = fmax(loop[LOOP_START], 0), scale = (double)clip->rate / rate;
  double stop = loop[LOOP_LENGTH] > 0 ? start + loop[LOOP_LENGTH]
                : loop[LOOP_END] > 0  ? loop[LOOP_END]
                                      : 2e15;
  if (stop <= start)
    return fail_audio(error, "its loop ends at frame %.0f, before it starts at %.0f", stop, start);
  clip->loop = (earshot_loop){(size_t)llround(start * scale), (size_t)llround(stop * scale)};
  return true;
}
