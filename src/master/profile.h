// The mastering section of a preset.
#ifndef EARSHOT_MASTER_PROFILE_H
#define EARSHOT_MASTER_PROFILE_H

#include "schema/preset.h"

#include <earshot/profile.h>

extern const char *const material_names[EARSHOT_MATERIAL_COUNT + 1];

typedef struct mastering_rules {
  earshot_profile profiles[EARSHOT_MATERIAL_COUNT];
  LIST(struct material_folder {
    const char *name;
    earshot_material material;
  })
  folders;
} mastering_rules;

bool mastering_rules_read(const earshot_preset *preset, mastering_rules *rules, arena *memory,
                          earshot_error *error);

// Lays the fields that `object` has over the profile.
bool profile_override(const schema_reader *reader, const place *at, json_t *object,
                      earshot_profile *profile);

// Differs whenever two profiles do.
uint64_t profile_fingerprint(const earshot_profile *profile);

// The material that the nearest folder in a path names, or -1.
int material_from_folders(const mastering_rules *rules, const char *path);

// Whether a step of the id, a folder of the path or a dotted step inside its file name marks an
// interface sound.
bool names_interface(const mastering_rules *rules, const char *id, const char *path);

#endif
