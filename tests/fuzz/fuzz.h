// What the libFuzzer harnesses share. Each is a program of its own; see scripts/fuzz.
#ifndef EARSHOT_TESTS_FUZZ_FUZZ_H
#define EARSHOT_TESTS_FUZZ_FUZZ_H

#include "base/random.h"
#include "schema/document.h"

#include <earshot/engine.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

#define INPUT_NAME "folder/input"

static inline json_t *parse_input(const uint8_t *bytes, size_t size) {
  return document_parse(INPUT_NAME, bytes, size, &(earshot_error){0});
}

static inline FILE *open_input(const uint8_t *bytes, size_t size) {
  FILE *stream = fmemopen(NULL, size + 1, "w+b");
  if (!stream || fwrite(bytes, 1, size, stream) != size)
    abort();
  rewind(stream);
  return stream;
}

static inline void discard_warning(void *user, const char *message) {
  (void)user;
  (void)message;
}

// Without a log, warnings would not be worded at all.
static const earshot_log quiet_log = {.write = discard_warning};

// A track of each category, one whose file is missing, and a few cues.
static inline earshot_config library_in_memory(void) {
  static const char tracks[] =
      "{\"tracks\": ["
      "{\"id\": \"shot\", \"path\": \"a.wav\", \"category\": \"sfx\", \"mastered\": true,"
      " \"aliases\": [\"bang\"], \"tags\": {\"state\": [\"combat\", \"victory\"]}},"
      "{\"id\": \"line\", \"path\": \"a.wav\", \"category\": \"voice\", \"mastered\": true,"
      " \"load_policy\": \"mission\", \"tags\": {\"faction\": \"roman\", \"unit\": \"archer\"}},"
      "{\"id\": \"river\", \"path\": \"a.wav\", \"category\": \"ambience\", \"mastered\": true,"
      " \"load_policy\": \"lazy\", \"tags\": {\"biome\": \"river\", \"weather\": \"rain\"}},"
      "{\"id\": \"theme\", \"path\": \"a.wav\", \"category\": \"music\", \"mastered\": true,"
      " \"tags\": {\"screen_context\": \"menu\", \"ambient_state\": \"combat\"}},"
      "{\"id\": \"lost\", \"path\": \"lost.wav\", \"category\": \"music\","
      " \"tags\": {\"ambient_state\": \"combat\"}}]}";
  static const char cues[] =
      "{\"cues\": [{\"id\": \"combat.hit.sword\", \"resources\": [\"shot\"], \"spatial\": true},"
      "{\"id\": \"combat.charge\", \"resources\": [\"shot\", \"line\"]}]}";
  // 512 frames of silence: 16 bits, mono, 48 kHz.
  static const char wav[44 + 1024] = "RIFF\x24\4\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xBB\0\0"
                                     "\0\x77\1\0\2\0\x10\0data\0\4\0\0";
  static const earshot_memory_file files[] = {{"audio_manifest.json", tracks, sizeof tracks - 1},
                                              {"audio_cues.json", cues, sizeof cues - 1},
                                              {"a.wav", wav, sizeof wav}};
  return (earshot_config){
      .files = files, .file_count = COUNT(files), .workers = 1, .log = quiet_log};
}

static inline size_t draw(random_stream *random, size_t count) {
  return count ? (size_t)(random_next(random) % count) : 0;
}

// A value in a document, and where it is held.
typedef struct json_slot {
  json_t *holder, *value;
  const char *key; // NULL in a list
  size_t index;
} json_slot;

// Gives every value below `holder` the same chance of ending up in `chosen`.
static inline void draw_slot(json_t *holder, random_stream *random, size_t *seen,
                             json_slot *chosen) {
  json_slot here = {.holder = holder};
  json_array_foreach(holder, here.index, here.value) {
    *chosen = draw(random, ++*seen) ? *chosen : here;
    draw_slot(here.value, random, seen, chosen);
  }
  json_object_foreach(holder, here.key, here.value) {
    *chosen = draw(random, ++*seen) ? *chosen : here;
    draw_slot(here.value, random, seen, chosen);
  }
}

static inline json_t *mutated_value(const json_t *value, random_stream *random) {
  static const double edges[] = {0,   1,    -1,    2,     0.5,    1e-3,   1e-9,   1e-300, 48,
                                 255, 4096, 24000, 86400, 0x1p31, 0x1p32, 0x1p63, 1e300,  -1e300};
  static const char *const others[] = {"null", "true", "false", "[]", "{}", "\"\"", "[0,0,0]"};
  if (json_is_string(value) && draw(random, 4)) {
    char text[512];
    snprintf(text, sizeof text, "%s", json_string_value(value));
    text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = '\0';
    return json_text(text);
  }
  if (json_is_number(value) && draw(random, 2))
    return json_real(json_number_value(value) * exp2((double)draw(random, 17) - 8));
  return draw(random, 3) ? json_real(edges[draw(random, COUNT(edges))])
                         : json_loads(others[draw(random, COUNT(others))], JSON_DECODE_ANY, NULL);
}

// Changes a value, removes it, overwrites it with another or puts another beside it.
static inline void mutate_document(json_t *document, random_stream *random) {
  json_slot target = {0}, other = {0};
  draw_slot(document, random, &(size_t){0}, &target);
  draw_slot(document, random, &(size_t){0}, &other);
  size_t action = draw(random, 6);
  if (action == 0 && target.key)
    json_object_del(target.holder, target.key);
  else if (action == 0)
    json_array_remove(target.holder, target.index);
  else if (action == 1 && target.key)
    json_object_set_new(target.holder, other.key, json_deep_copy(other.value));
  else if (action == 1)
    json_array_append_new(target.holder, json_deep_copy(target.value));
  else {
    json_t *value = action == 2 ? json_deep_copy(other.value) : mutated_value(target.value, random);
    if (target.key)
      json_object_set_new(target.holder, target.key, value);
    else
      json_array_set_new(target.holder, target.index, value);
  }
}

// Most changes to bytes only break the syntax, which tests jansson and never reaches our readers.
static inline size_t mutate_json(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  random_stream random = {seed};
  json_t *document = draw(&random, 4) ? parse_input(bytes, size) : NULL;
  if (!document)
    return LLVMFuzzerMutate(bytes, size, room);
  mutate_document(document, &random);
  size = json_dumpb(document, (char *)bytes, room, JSON_COMPACT);
  json_decref(document);
  return MIN(size, room);
}

#endif
