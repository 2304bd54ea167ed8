// libsndfile reads a truncated chunked file short without a word, so the header is checked here.
#include "codec/decoders.h"

#include <string.h>

typedef struct container {
  const char *magic, *audio_chunk;
  int first_chunk, id_bytes, size_bytes, alignment;
  bool big_endian, size_counts_header;
} container;

static const container containers[] = {
    {"RIFF", "data", 12, 4, 4, 2, false, false}, {"RIFX", "data", 12, 4, 4, 2, true, false},
    {"RF64", "data", 12, 4, 4, 2, false, false}, {"riff", "data", 40, 16, 8, 8, false, true},
    {"FORM", "SSND", 12, 4, 4, 2, true, false},  {"caff", "data", 8, 4, 8, 1, true, false}};

// What programs that write to a pipe put in place of a size that they do not know yet.
static bool is_placeholder(uint64_t size) {
  return size == UINT32_MAX || size >= INT64_MAX - 64 ||
         (size >= 0x7FFF0000 && size <= 0x80000000) || (size >= 0x7F000000 && size <= 0x7F000008);
}

static bool walk(window *view, const container *kind, earshot_error *error) {
  unsigned char head[24];
  int header = kind->id_bytes + kind->size_bytes;
  uint64_t long_size = UINT32_MAX;
  for (int64_t at = kind->first_chunk; window_read_at(view, at, head, (size_t)header);) {
    uint64_t size = read_unsigned(head + kind->id_bytes, kind->size_bytes, kind->big_endian);
    uint64_t left = (uint64_t)(view->size - at - header);
    if (kind->size_counts_header)
      size -= MIN(size, (uint64_t)header);
    if (memcmp(head, kind->audio_chunk, 4) == 0) {
      if (size == UINT32_MAX)
        size = long_size;
      // Some writers count a padding byte that they never write.
      if (size <= left + 1 || is_placeholder(size))
        return true;
      return fail_audio(
          error, "it is truncated: its header promises %llu bytes of audio, and %llu are there",
          (unsigned long long)size, (unsigned long long)left);
    }
    if (size > left)
      break;
    if (memcmp(head, "ds64", 4) == 0 && window_read_at(view, at + header + 8, head, 8))
      long_size = read_unsigned(head, 8, false);
    at += header + ((int64_t)size + kind->alignment - 1) / kind->alignment * kind->alignment;
  }
  // libsndfile finds its way past some odd chunks that stop this walk, so only a stub is refused.
  return view->size >= 44 || fail_audio(error, "it is truncated: it ends inside its header");
}

bool chunks_are_whole(window *view, earshot_error *error) {
  char magic[4];
  for (size_t i = 0; i < COUNT(containers) && window_read_at(view, 0, magic, sizeof magic); i++)
    if (memcmp(magic, containers[i].magic, sizeof magic) == 0)
      return walk(view, &containers[i], error);
  return true;
}
