#include "master/profile.h"

#include <string.h>
#include <strings.h>

const char *const material_names[] = {"music", "ambience", "voice", "interface", "effect", NULL};

const char *earshot_material_name(earshot_material material) {
  return (unsigned)material < EARSHOT_MATERIAL_COUNT ? material_names[material] : NULL;
}

typedef __typeof__(((earshot_profile *)0)->dc) dc_rules;
typedef __typeof__(((earshot_profile *)0)->tilt) tilt_rules;
typedef __typeof__(((earshot_profile *)0)->notches) notch_rules;
typedef __typeof__(((earshot_analysis_settings *)0)->resonance) resonance_rules;

static const field dc_fields[] = {{NUMBER_FIELD(dc_rules, corner_hz, 0, 10)},
                                  {NUMBER_FIELD(dc_rules, threshold_db, -150, 0)},
                                  {0}};

static const field tilt_fields[] = {
    {NUMBER_FIELD(tilt_rules, presence_db, -80, 40)}, {NUMBER_FIELD(tilt_rules, air_db, -80, 40)},
    {NUMBER_FIELD(tilt_rules, max_cut_db, 0, 24)},    {NUMBER_FIELD(tilt_rules, min_cut_db, 0, 24)},
    {NUMBER_FIELD(tilt_rules, bell_hz, 100, 20000)},  {NUMBER_FIELD(tilt_rules, bell_q, 0.1, 20)},
    {NUMBER_FIELD(tilt_rules, shelf_hz, 100, 20000)}, {0}};

static const field notch_fields[] = {{BOOL_FIELD(notch_rules, enabled)},
                                     {NUMBER_FIELD(notch_rules, share, 0, 1)},
                                     {NUMBER_FIELD(notch_rules, above_db, 0, 40)},
                                     {NUMBER_FIELD(notch_rules, min_q, 0.5, 40)},
                                     {NUMBER_FIELD(notch_rules, max_q, 0.5, 40)},
                                     {NUMBER_FIELD(notch_rules, low_hz, 100, 20000)},
                                     {NUMBER_FIELD(notch_rules, low_max_db, 0, 24)},
                                     {NUMBER_FIELD(notch_rules, high_hz, 100, 20000)},
                                     {NUMBER_FIELD(notch_rules, high_max_db, 0, 24)},
                                     {0}};

static const field band_fields[] = {
    {NUMBER_FIELD(earshot_harshness_band, hz, 500, 20000)},
    {NUMBER_FIELD(earshot_harshness_band, q, 0.3, 10)},
    {NUMBER_FIELD(earshot_harshness_band, attack_ms, 0.5, 100)},
    {NUMBER_FIELD(earshot_harshness_band, release_ms, 5, 1000)},
    {NUMBER_FIELD(earshot_harshness_band, threshold_offset_db, -20, 20)},
    {0}};

static const field harshness_fields[] = {{NUMBER_FIELD(earshot_harshness, threshold_db, 0, 60)},
                                         {NUMBER_FIELD(earshot_harshness, depth_db, 0, 24)},
                                         {NUMBER_FIELD(earshot_harshness, ratio, 1, 100)},
                                         {OBJECT_FIELD(earshot_harshness, low, band_fields)},
                                         {OBJECT_FIELD(earshot_harshness, high, band_fields)},
                                         {0}};

static const field seal_fields[] = {
    {NUMBER_FIELD(earshot_seal_rules, clean_seam, 0, 100)},
    {NUMBER_FIELD(earshot_seal_rules, click_seam, 1, 100)},
    {NUMBER_FIELD(earshot_seal_rules, crossfade_seconds, 0.001, 30)},
    {NUMBER_FIELD(earshot_seal_rules, crossfade_share, 0.001, 0.3)},
    {NUMBER_FIELD(earshot_seal_rules, ending_drop_db, 0, 150)},
    {NUMBER_FIELD(earshot_seal_rules, ending_level_db, -150, 0)},
    {NUMBER_FIELD(earshot_seal_rules, edge_fade_ms, 0.5, 50)},
    {0}};

static const field resonance_fields[] = {
    {RANGE_FIELD(resonance_rules, range, 100, 24000)},
    {NUMBER_FIELD(resonance_rules, min_seconds, 0, 86400)},
    {INT_FIELD(resonance_rules, spectra, 8, 4096)},
    {NUMBER_FIELD(resonance_rules, stands_db, 0, 60)},
    {NUMBER_FIELD(resonance_rules, share, 0, 1)},
    {NUMBER_FIELD(resonance_rules, mean_db, 0, 60)},
    {NUMBER_FIELD(resonance_rules, neighbourhood_octaves, 0.1, 2)},
    {NUMBER_FIELD(resonance_rules, merge_octaves, 0, 2)},
    {0}};

static const field analysis_fields[] = {
    {RANGE_FIELD(earshot_analysis_settings, body, 1, 24000)},
    {RANGE_FIELD(earshot_analysis_settings, presence, 1, 24000)},
    {RANGE_FIELD(earshot_analysis_settings, air, 1, 24000)},
    {NUMBER_FIELD(earshot_analysis_settings, edge_seconds, 0.001, 30)},
    {OBJECT_FIELD(earshot_analysis_settings, resonance, resonance_fields)},
    {0}};

#define LEVEL_FIELD(name, low, high)                                                               \
  FIELD_AS(#name, earshot_profile, level.name, FIELD_NUMBER), .min = (low), .max = (high)

static const field profile_fields[] = {
    {INT_FIELD(earshot_profile, rate, 8000, 192000)},
    {LEVEL_FIELD(target_lufs, -60, 0)},
    {LEVEL_FIELD(gain_db, -200, 60)},
    {BOOL_FIELD(earshot_profile, keep_length)},
    {LEVEL_FIELD(max_lift_db, 0, 60)},
    {LEVEL_FIELD(max_cut_db, 0, 200)},
    {LEVEL_FIELD(max_limiting_db, 0, 24)},
    {LEVEL_FIELD(ceiling_db, -40, 0)},
    {LEVEL_FIELD(lookahead_ms, 1, 20)},
    {LEVEL_FIELD(release_ms, 10, 2000)},
    {FIELD_AS("target_is_cap", earshot_profile, level.target_is_cap, FIELD_BOOL)},
    {NUMBER_FIELD(earshot_profile, limiting_warning_db, 0, 200)},
    {OBJECT_FIELD(earshot_profile, dc, dc_fields)},
    {OBJECT_FIELD(earshot_profile, tilt, tilt_fields)},
    {OBJECT_FIELD(earshot_profile, notches, notch_fields)},
    {OBJECT_FIELD(earshot_profile, harshness, harshness_fields)},
    {CHOICE_FIELD(earshot_profile, sealing,
                  ((const char *const[]){"always", "with_loop_points", "never", NULL}))},
    {OBJECT_FIELD(earshot_profile, seal, seal_fields)},
    {OBJECT_FIELD(earshot_profile, analysis, analysis_fields)},
    {0}};

bool profile_override(const schema_reader *reader, const place *at, json_t *object,
                      earshot_profile *profile) {
  schema_reader overlay = {.file = reader->file, .error = reader->error, .overlay = true};
  return !object || schema_read(&overlay, at, object, profile_fields, profile);
}

uint64_t profile_fingerprint(const earshot_profile *profile) {
  return schema_fingerprint(profile_fields, profile, 0);
}

typedef struct section_layout {
  json_t *common, *materials[EARSHOT_MATERIAL_COUNT];
  mastering_rules rules;
} section_layout;

bool mastering_rules_read(const earshot_preset *preset, mastering_rules *rules, arena *memory,
                          earshot_error *error) {
  field material_fields[EARSHOT_MATERIAL_COUNT + 1] = {0};
  for (size_t i = 0; i < EARSHOT_MATERIAL_COUNT; i++)
    material_fields[i] = (field){.key = material_names[i],
                                 .offset = i * sizeof(json_t *),
                                 .type = FIELD_JSON,
                                 .required = true};
  const field folder = {CHOICE_FIELD(struct material_folder, material, material_names)};
  const field fields[] = {
      {FIELD(section_layout, common, FIELD_JSON), .required = true},
      {OBJECT_FIELD(section_layout, materials, material_fields), .required = true},
      {FIELD_AS("folders", section_layout, rules.folders, FIELD_MAP),
       .size = sizeof(struct material_folder), .inner = &folder},
      {0}};
  section_layout section = {0};
  if (!preset_read(preset, "mastering", fields, &section, memory, error))
    return false;
  *rules = section.rules;
  for (int i = 0; i < EARSHOT_MATERIAL_COUNT; i++)
    rules->profiles[i].level.gain_db = NAN;
  schema_reader reader = {.file = preset->name, .error = error};
  const place *top = AT_KEY(NULL, "mastering");
  for (int i = 0; i < EARSHOT_MATERIAL_COUNT; i++)
    if (!profile_override(&reader, AT_KEY(top, "common"), section.common, &rules->profiles[i]) ||
        !profile_override(&reader, AT_KEY(AT_KEY(top, "materials"), material_names[i]),
                          section.materials[i], &rules->profiles[i]))
      return false;
  return true;
}

bool earshot_profile_get(const earshot_preset *preset, earshot_material material,
                         earshot_profile *profile, earshot_error *error) {
  if (!earshot_material_name(material))
    return fail(error, EARSHOT_ERROR_INVALID, "%d is not a material", (int)material);
  earshot_preset *held = preset_copy(preset, error);
  arena memory = {0};
  mastering_rules rules;
  bool read = held && mastering_rules_read(held, &rules, &memory, error);
  if (read)
    *profile = rules.profiles[material];
  arena_free(&memory);
  earshot_preset_destroy(held);
  return read;
}

// The material named by the last step that names one, ignoring what follows the final separator.
static int material_in_steps(const mastering_rules *rules, const char *name, const char *separators,
                             bool interface_only) {
  int found = -1;
  for (size_t length; name[length = strcspn(name, separators)]; name += length + 1)
    EACH(folder, rules->folders)
      if (strlen(folder->name) == length && strncasecmp(folder->name, name, length) == 0 &&
          (!interface_only || folder->material == EARSHOT_MATERIAL_INTERFACE))
        found = (int)folder->material;
  return found;
}

int material_from_folders(const mastering_rules *rules, const char *path) {
  return material_in_steps(rules, path, "/", false);
}

bool names_interface(const mastering_rules *rules, const char *id, const char *path) {
  return material_in_steps(rules, id, "/.", true) >= 0 ||
         material_in_steps(rules, path, "/", true) >= 0 ||
         material_in_steps(rules, path + strcspn(path, "."), ".", true) >= 0;
}
