#include "support/sandbox.h"

#include "base/file.h"
#include "base/path.h"

#include <ftw.h>
#include <sndfile.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char checkout[PATH_MAX];
static const char *sandbox;
static json_t *documents;

arena *scratch(void) {
  static arena memory;
  return &memory;
}

const char *in_checkout(const char *relative) {
  MUST(checkout[0] || getcwd(checkout, sizeof checkout));
  return path_join(scratch(), checkout, relative);
}

const char *in_corpus(const char *relative) {
  const char *path = in_checkout(TEXT("../shared/corpus/%s", relative));
  return path_exists(path) ? path : NULL;
}

void enter_sandbox(void) {
  const char *tools = path_folder(scratch(), in_checkout(EARSHOT_PROGRAM));
  setenv("PATH", TEXT("%s:%s", tools, getenv("PATH")), 1);
  sandbox = mkdtemp(TEXT("%s/earshot-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp"));
  MUST(sandbox && chdir(sandbox) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where) {
  (void)status, (void)kind, (void)where;
  return remove(path);
}

void leave_sandbox(void) {
  MUST(chdir(checkout) == 0);
  nftw(sandbox, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
  output_file file;
  MUST(output_open(&file, path, NULL) &&
       output_close(&file, fwrite(bytes, 1, size, file.stream) == size, NULL));
}

const char *with_double_quotes(const char *text) {
  char *copy = TEXT("%s", text);
  for (char *quote = copy; (quote = strchr(quote, '\''));)
    *quote = '"';
  return copy;
}

void write_json(const char *path, const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  MUST(vasprintf(&text, format, arguments) >= 0);
  va_end(arguments);
  write_bytes(path, with_double_quotes(text), strlen(text));
  free(text);
}

void write_clip(const char *path, const earshot_clip *clip) {
  MUST(earshot_clip_write(clip, path, &(earshot_encoding){.bits = 32}, NULL));
}

void write_as(const char *path, const earshot_clip *clip, int format) {
  float *samples = arena_alloc(scratch(), clip->frames * clip->channels, sizeof(float));
  earshot_clip_samples(clip, samples);
  MUST(make_folders(path_folder(scratch(), path), NULL));
  SNDFILE *file =
      sf_open(path, SFM_WRITE,
              &(SF_INFO){.samplerate = clip->rate, .channels = clip->channels, .format = format});
  MUST(file);
  for (size_t done = 0; done < clip->frames; done += 4096)
    sf_writef_float(file, samples + done * clip->channels,
                    (sf_count_t)MIN(clip->frames - done, (size_t)4096));
  sf_close(file);
}

const char *read_bytes(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file)
    give_up(TEXT("%s exists", path), __FILE__, __LINE__);
  fseek(file, 0, SEEK_END);
  size_t length = (size_t)ftell(file);
  char *bytes = arena_alloc(scratch(), length + 1, 1);
  rewind(file);
  MUST(fread(bytes, 1, length, file) == length);
  fclose(file);
  if (size)
    *size = length;
  return bytes;
}

json_t *read_json(const char *path) {
  json_t *document = json_load_file(path, 0, NULL);
  documents = documents ? documents : json_array();
  json_array_append_new(documents, document);
  return document;
}

bool same_bytes(const char *first, const char *second) {
  size_t first_size, second_size;
  const char *a = read_bytes(first, &first_size), *b = read_bytes(second, &second_size);
  return first_size == second_size && memcmp(a, b, first_size) == 0;
}

ran shell(const char *format, ...) {
  char *command;
  va_list arguments;
  va_start(arguments, format);
  MUST(vasprintf(&command, format, arguments) >= 0);
  va_end(arguments);
  int status = system(TEXT("{ %s\n} >.stdout 2>.stderr </dev/null", command));
  free(command);
  return (ran){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(".stdout", NULL),
               read_bytes(".stderr", NULL), read_json(".stdout")};
}

static json_t *step_into(const json_t *json, char *step) {
  char *wanted = strchr(step, '=');
  if (!json_is_array(json))
    return json_object_get(json, step);
  if (!wanted)
    return json_array_get(json, strtoul(step, NULL, 10));
  *wanted++ = '\0';
  for (size_t i = 0; i < json_array_size(json); i++) {
    const char *text = json_string_value(json_object_get(json_array_get(json, i), step));
    if (text && strcmp(path_name(text), wanted) == 0)
      return json_array_get(json, i);
  }
  return NULL;
}

json_t *at(const json_t *json, const char *path) {
  json_t *found = NULL;
  for (char *rest = TEXT("%s", path), *step; (step = strsep(&rest, "/"));)
    json = found = step_into(json, step);
  return found;
}

double number_at(const json_t *json, const char *path) {
  return json_is_number(at(json, path)) ? json_number_value(at(json, path)) : NAN;
}

const char *text_at(const json_t *json, const char *path) {
  return json_is_string(at(json, path)) ? json_string_value(at(json, path)) : "";
}
