#include "cue/manifest.h"

#include "schema/document.h"

const char *const policy_names[] = {"startup", "screen", "mission", "lazy", "transient", NULL};

const field track_fields[] = {{TEXT_FIELD(track, id), .required = true},
                              {LIST_FIELD(track, aliases, TEXT_ITEM)},
                              {FIELD(track, path, FIELD_PATH), .required = true},
                              {CHOICE_FIELD(track, category, category_names), .required = true},
                              {CHOICE_FIELD(track, load_policy, policy_names)},
                              {FIELD(track, tags, FIELD_PAIRS)},
                              {INT_FIELD(track, priority, 0, MAX_PRIORITY)},
                              {NUMBER_FIELD(track, cooldown_ms, 0, MAX_COOLDOWN_MS)},
                              {INT_FIELD(track, max_instances, 0, 1000000)},
                              {NUMBER_FIELD(track, volume, 0, MAX_VOLUME), .fallback = 1},
                              {BOOL_FIELD(track, loop)},
                              {BOOL_FIELD(track, pinned)},
                              {BOOL_FIELD(track, mastered)},
                              {TEXT_FIELD(track, group)},
                              {BOOL_FIELD(track, layered)},
                              {CHOICE_FIELD(track, material, material_names), .fallback = -1},
                              {FIELD(track, provenance, FIELD_JSON)},
                              {FIELD(track, mastering, FIELD_JSON)},
                              {0}};

static const field manifest_fields[] = {
    {LIST_FIELD(manifest, tracks, OBJECT_ITEM(track_fields)), .required = true}, {0}};

static bool add_name(manifest *files, const schema_reader *reader, const place *at,
                     const char *name, track *entry) {
  const track *holder = manifest_find(files, name);
  if (!holder)
    return name_index_add(&files->by_name, &files->memory, name, entry) ||
           fail_memory(reader->error);
  if (holder != entry)
    schema_warn(reader, at, "\"%s\" already names tracks[%td], which keeps it", name,
                holder - files->tracks.items);
  return true;
}

bool manifest_read(manifest *files, json_t *document, const char *file, const earshot_log *log,
                   earshot_error *error) {
  *files = (manifest){.document = document};
  if (!document)
    return false;
  files->file = arena_print(&files->memory, "%s", file);
  if (!files->file)
    return fail_memory(error);
  schema_reader reader = {
      .file = file, .memory = &files->memory, .error = error, .log = log, .foreign_keys = true};
  if (!schema_read(&reader, NULL, document, manifest_fields, files))
    return false;
  const place *tracks = AT_KEY(NULL, "tracks");
  for (size_t i = 0; i < files->tracks.count; i++) {
    track *entry = &files->tracks.items[i];
    entry->entry = json_array_get(json_object_get(document, "tracks"), i);
    entry->category = category_from_choice(entry->category);
    if (!profile_override(&reader, AT_KEY(AT_INDEX(tracks, i), "mastering"), entry->mastering,
                          &(earshot_profile){0}) ||
        !add_name(files, &reader, AT_KEY(AT_INDEX(tracks, i), "id"), entry->id, entry))
      return false;
  }
  // Aliases come second, so that one can never hide an id.
  EACH(entry, files->tracks)
    EACH(alias, entry->aliases)
      if (!add_name(files, &reader,
                    AT_KEY(AT_INDEX(tracks, entry - files->tracks.items), "aliases"), *alias,
                    entry))
        return false;
  return true;
}

bool track_check_fields(const schema_reader *reader, const place *at, json_t *object) {
  schema_reader partial = *reader;
  partial.overlay = true;
  track entry = {0};
  return schema_read(&partial, at, object, track_fields, &entry) &&
         profile_override(reader, AT_KEY(at, "mastering"), entry.mastering, &(earshot_profile){0});
}

void manifest_free(manifest *files) {
  json_decref(files->document);
  arena_free(&files->memory);
  *files = (manifest){0};
}

earshot_material track_material(const track *entry, const mastering_rules *rules) {
  static const earshot_material by_category[] = {EARSHOT_MATERIAL_EFFECT, EARSHOT_MATERIAL_VOICE,
                                                 EARSHOT_MATERIAL_AMBIENCE, EARSHOT_MATERIAL_MUSIC};
  if (entry->material >= 0)
    return (earshot_material)entry->material;
  if (entry->category == CATEGORY_SFX && names_interface(rules, entry->id, entry->path))
    return EARSHOT_MATERIAL_INTERFACE;
  return by_category[entry->category];
}

earshot_profile track_profile(const track *entry, const mastering_rules *rules,
                              earshot_material material) {
  earshot_profile profile = rules->profiles[material];
  if (json_is_boolean(json_object_get(entry->entry, "loop")))
    profile.sealing = entry->loop ? EARSHOT_SEALING_ALWAYS : EARSHOT_SEALING_NEVER;
  profile.keep_length = profile.keep_length || entry->layered;
  // This cannot fail: the same overrides were read when the manifest was.
  profile_override(&(schema_reader){.file = ""}, NULL, entry->mastering, &profile);
  return profile;
}
