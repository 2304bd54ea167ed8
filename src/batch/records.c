#include "batch/records.h"

#include "base/file.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

// Large enough to read quickly, and small enough to be hashed while it is still in the cache.
enum { READ_SIZE = 96 << 10, RECORD_SIZE = 8192 };

bool digest_stream(FILE *stream, uint64_t *digest) {
  char bytes[READ_SIZE];
  *digest = 0;
  if (fflush(stream) != 0)
    return false;
  ssize_t count;
  for (off_t at = 0; (count = pread(fileno(stream), bytes, sizeof bytes, at)) > 0; at += count) {
    uint64_t piece = XXH3_64bits(bytes, (size_t)count);
    *digest = hash_bytes(*digest, &piece, sizeof piece);
  }
  return count == 0;
}

bool digest_file(const char *path, uint64_t *digest) {
  FILE *stream = input_open(path, NULL);
  bool read = stream && digest_stream(stream, digest);
  if (stream)
    fclose(stream);
  return read;
}

static void locate(char path[PATH_MAX], const char *folder, const char *name) {
  snprintf(path, PATH_MAX, "%s/" RECORDS_FOLDER "/%016" PRIx64, folder, hash_text(0, name));
}

// The first line is the key, the output's digest and the text's own hash.
bool record_load(const char *folder, const char *name, record *found) {
  char path[PATH_MAX], bytes[RECORD_SIZE], *text;
  locate(path, folder, name);
  FILE *stream = input_open(path, NULL);
  if (!stream)
    return false;
  bytes[fread(bytes, 1, sizeof bytes - 1, stream)] = '\0';
  fclose(stream);
  output_tidy(path);
  uint64_t key = strtoull(bytes, &text, 16);
  found->output = strtoull(text, &text, 16);
  uint64_t check = strtoull(text, &text, 16);
  return key == found->key && *text == '\n' && check == hash_text(0, text + 1) &&
         (found->text = strdup(text + 1));
}

bool record_save(const char *folder, const char *name, const record *made, earshot_error *error) {
  char path[PATH_MAX];
  locate(path, folder, name);
  output_file file;
  if (!made->text)
    return fail_memory(error);
  if (!output_open(&file, path, error))
    return false;
  fprintf(file.stream, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n%s", made->key, made->output,
          hash_text(0, made->text), made->text);
  return output_close(&file, true, error);
}
