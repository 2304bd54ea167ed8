#include "schema/preset.h"

#include "base/embedded.h"
#include "base/text.h"
#include "schema/document.h"

#include <stdlib.h>
#include <string.h>

// Takes over both documents.
static earshot_preset *preset_wrap(json_t *sections, json_t *overrides, const char *name,
                                   earshot_error *error) {
  size_t size = strlen(name) + 1;
  earshot_preset *preset = sections && overrides ? malloc(sizeof *preset + size) : NULL;
  if (!preset) {
    json_decref(sections);
    json_decref(overrides);
    (void)fail_memory(error);
    return NULL;
  }
  preset->sections = sections;
  preset->overrides = overrides;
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
  // Each gets a copy, since a later overlay changes what it merges into.
  json_t *copy = json_deep_copy(overrides);
  bool merged = json_object_update_recursive(preset->sections, overrides) == 0 &&
                json_object_update_recursive(preset->overrides, copy) == 0;
  json_decref(copy);
  return merged || fail_memory(error);
}

earshot_preset *preset_overlay(const earshot_preset *base, json_t *overrides, const char *name,
                               earshot_error *error) {
  earshot_preset *preset = base ? preset_wrap(json_deep_copy(base->sections),
                                              json_deep_copy(base->overrides), name, error)
                                : preset_wrap(built_in_sections(), json_object(), name, error);
  if (!preset || !overrides || lay_over(preset, overrides, error))
    return preset;
  earshot_preset_destroy(preset);
  return NULL;
}

earshot_preset *earshot_preset_load(const char *path, earshot_error *error) {
  json_t *overrides = path ? document_load(path, error) : NULL;
  earshot_preset *preset =
      !path || overrides ? preset_overlay(NULL, overrides, path ? path : "built-in preset", error)
                         : NULL;
  json_decref(overrides);
  return preset;
}

earshot_preset *preset_copy(const earshot_preset *preset, earshot_error *error) {
  return preset ? preset_wrap(json_incref(preset->sections), json_incref(preset->overrides),
                              preset->name, error)
                : earshot_preset_load(NULL, error);
}

void earshot_preset_destroy(earshot_preset *preset) {
  if (!preset)
    return;
  json_decref(preset->sections);
  json_decref(preset->overrides);
  free(preset);
}

bool preset_read(const earshot_preset *preset, const char *name, const field *table, void *target,
                 arena *memory, earshot_error *error) {
  schema_reader reader = {
      .file = preset->name, .memory = memory, .error = error, .null_is_a_value = true};
  return schema_read(&reader, AT_KEY(NULL, name), json_object_get(preset->sections, name), table,
                     target);
}
