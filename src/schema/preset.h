// A preset is a set of named sections. Each module reads its own with its own table.
#ifndef EARSHOT_SCHEMA_PRESET_H
#define EARSHOT_SCHEMA_PRESET_H

#include "schema/schema.h"

#include <earshot/preset.h>

struct earshot_preset {
  json_t *sections;
  json_t *overrides; // all that was laid over the defaults
  char name[];       // what errors call it
};

// A private copy of `preset`, or of the defaults when that is NULL.
earshot_preset *preset_copy(const earshot_preset *preset, earshot_error *error);

// A new preset: `base` with `overrides`, which come from the file `name`, laid over it.
earshot_preset *preset_overlay(const earshot_preset *base, json_t *overrides, const char *name,
                               earshot_error *error);

// Texts in `target` stay valid while the preset does; lists are allocated from `memory`.
bool preset_read(const earshot_preset *preset, const char *name, const field *table, void *target,
                 arena *memory, earshot_error *error);

#endif
