// The same bytes as a chunked file, as a Vorbis comment block, and as comments one to a line.
#include "codec/decoders.h"
#include "fuzz/fuzz.h"

static void apply_block(const uint8_t *block, size_t size) {
  // Opus counts loop points at 48 kHz whatever the clip's rate.
  static const int rates[] = {CLIP_MIN_RATE, 44100, 48000, CLIP_MAX_RATE};
  earshot_error error;
  earshot_clip clip = {0};
  int rate = rates[size % COUNT(rates)];
  if (clip_reset(&clip, 1 + (int)(size / COUNT(rates) % CLIP_MAX_CHANNELS), rate, &error)) {
    comments_apply(block, size, rate, &clip, &error);
    comments_apply(block, size, 48000, &clip, &error);
  }
  clip_release(&clip);
}

static void put_count(FILE *stream, size_t count) {
  for (int i = 0; i < 4; i++)
    fputc((uint8_t)(count >> 8 * i), stream);
}

// The lengths are filled in, so that a comment can grow or shrink and still be read.
static void apply_lines(const uint8_t *bytes, size_t size) {
  char *block;
  size_t block_size;
  FILE *stream = open_memstream(&block, &block_size);
  if (!stream)
    abort();
  put_count(stream, 0);
  put_count(stream, UINT32_MAX);
  for (size_t at = 0, length; at < size; at += length + 1) {
    const uint8_t *end = memchr(bytes + at, '\n', size - at);
    length = end ? (size_t)(end - bytes) - at : size - at;
    put_count(stream, length);
    fwrite(bytes + at, 1, length, stream);
  }
  fclose(stream);
  apply_block((const uint8_t *)block, block_size);
  free(block);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  window view = {.stream = open_input(bytes, size), .size = (int64_t)size};
  chunks_are_whole(&view, &(earshot_error){0});
  fclose(view.stream);
  apply_block(bytes, size);
  apply_lines(bytes, size);
  return 0;
}
