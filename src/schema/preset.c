#include "schema/preset.h"

#include "base/embedded.h"
#include "base/text.h"
#include "schema/document.h"

#include <stdlib.h>
#include <string.h>

// Takes over `sections`.
static earshot_preset *preset_wrap(json_t *sections, const char *name, earshot_error *error) {
  size_t size = strlen(name) + 1;
  earshot_preset *preset = sections ? malloc(sizeof *preset + size) : NULL;
  if (!preset) {
    json_decref(sections);
    (void)fail_memory(error);
    return NULL;
  }
  preset->sections = sections;
  memcpy(preset->name, name, size);
  return preset;
}

static json_t *built_in_sections(void) {
  json_t *sections = json_object();
  for (const embedded_file *file = embedded_presets; file->name; file++) {
    if (json_object_update_new(sections,
                               document_parse(file->name, file->bytes, file->size, NULL)) != 0) {
      json_decref(sections);
      return NULL;
    }
  }
  return sections;
}

static bool lay_over(earshot_preset *preset, json_t *overrides, earshot_error *error) {
  schema_reader reader = {.file = preset->name, .error = error};
  if (!json_is_object(overrides))
    return schema_fail(&reader, NULL, "expected an object");
  const char *key, *known;
  json_t *value, *section;
  json_object_foreach(overrides, key, value) {
    if (strcmp(key, "version") == 0) {
      if (json_number_value(value) != 1)
        return schema_fail(&reader, AT_KEY(NULL, key), "this earshot reads version 1");
    } else if (!json_object_get(preset->sections, key)) {
      nearest_word nearest = {.word = key};
      json_object_foreach(preset->sections, known, section)
        nearest_offer(&nearest, known);
      return schema_fail(&reader, AT_KEY(NULL, key), "unknown key; the nearest is \"%s\"",
                         nearest.best);
    }
  }
  return json_object_update_recursive(preset->sections, overrides) == 0 || fail_memory(error);
}

earshot_preset *earshot_preset_load(const char *path, earshot_error *error) {
  earshot_preset *preset = preset_wrap(built_in_sections(), path ? path : "built-in preset", error);
  if (!preset || !path)
    return preset;
  json_t *overrides = document_load(path, error);
  if (!overrides || !lay_over(preset, overrides, error)) {
    earshot_preset_destroy(preset);
    preset = NULL;
  }
  json_decref(overrides);
  return preset;
}

earshot_preset *preset_copy(const earshot_preset *preset, earshot_error *error) {
  return preset ? preset_wrap(json_incref(preset->sections), preset->name, error)
                : earshot_preset_load(NULL, error);
}

void earshot_preset_destroy(earshot_preset *preset) {
  if (preset)
    json_decref(preset->sections);
  free(preset);
}

bool preset_read(const earshot_preset *preset, const char *name, const field *table, void *target,
                 arena *memory, earshot_error *error) {
  schema_reader reader = {.file = preset->name, .memory = memory, .error = error};
  return schema_read(&reader, AT_KEY(NULL, name), json_object_get(preset->sections, name), table,
                     target);
}
