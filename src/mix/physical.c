#include "mix/physical.h"

static const field material_fields[] = {
    {NUMBER_FIELD(material_rule, hardness_hz, 20, 100000), .fallback = 5000},
    {NUMBER_FIELD(material_rule, absorption, 0.001, 1), .fallback = 0.1},
    {NUMBER_FIELD(material_rule, transmission_db, -120, 0), .fallback = -20},
    {LIST_FIELD(material_rule, modes, OBJECT_ITEM(body_mode_fields))},
    {0}};

const field body_mode_fields[] = {{NUMBER_FIELD(body_mode, hz, 1, 24000), .required = true},
                                  {NUMBER_FIELD(body_mode, decay, 0.001, 60), .required = true},
                                  {NUMBER_FIELD(body_mode, gain, 0, 100), .fallback = 1},
                                  {0}};

static const field contact_fields[] = {{INT_FIELD(struct contact_rules, pool, 1, 65536)},
                                       {TEXT_FIELD(struct contact_rules, bus)},
                                       {NUMBER_FIELD(struct contact_rules, level_db, -80, 20)},
                                       {NUMBER_FIELD(struct contact_rules, silence_db, -140, -20)},
                                       {NUMBER_FIELD(struct contact_rules, brightening, 0, 2)},
                                       {NUMBER_FIELD(struct contact_rules, detune, 0, 0.5)},
                                       {NUMBER_FIELD(struct contact_rules, decay_spread, 0, 0.9)},
                                       {NUMBER_FIELD(struct contact_rules, gain_spread_db, 0, 24)},
                                       {0}};

static const field probe_fields[] = {{NUMBER_FIELD(struct probe_rules, per_second, 1, 180)},
                                     {INT_FIELD(struct probe_rules, rays, 128, 100000)},
                                     {INT_FIELD(struct probe_rules, bounces, 2, 32)},
                                     {NUMBER_FIELD(struct probe_rules, reach_m, 1, 1e6)},
                                     {NUMBER_FIELD(struct probe_rules, average_seconds, 0.01, 60)},
                                     {NUMBER_FIELD(struct probe_rules, emitter_radius_m, 0, 100)},
                                     {NUMBER_FIELD(struct probe_rules, wall_hz, 20, 20000)},
                                     {NUMBER_FIELD(struct probe_rules, reverb_level, 0, 4)},
                                     {NUMBER_FIELD(struct probe_rules, reverb_damping, 0, 1)},
                                     {NUMBER_FIELD(struct probe_rules, indoor_gain, 0.001, 1)},
                                     {NUMBER_FIELD(struct probe_rules, indoor_hz, 20, 20000)},
                                     {LIST_FIELD(struct probe_rules, outdoor_buses, TEXT_ITEM)},
                                     {0}};

static const field physical_fields[] = {
    {MAP_FIELD(physical_rules, materials, OBJECT_ITEM(material_fields))},
    {OBJECT_FIELD(physical_rules, contacts, contact_fields)},
    {NUMBER_FIELD(physical_rules, air_hz_at_one_metre, 100, 1e6)},
    {NUMBER_FIELD(physical_rules, change_ms, 5, 10000)},
    {OBJECT_FIELD(physical_rules, probe, probe_fields)},
    {0}};

bool physical_rules_read(const earshot_preset *preset, physical_rules *rules, arena *memory,
                         earshot_error *error) {
  *rules = (physical_rules){0};
  if (!preset_read(preset, "physical", physical_fields, rules, memory, error))
    return false;
  EACH(material, rules->materials)
    if (material->modes.count > MATERIAL_MODES)
      return schema_fail(
          &(schema_reader){.file = preset->name, .error = error},
          AT_KEY(AT_KEY(AT_KEY(AT_KEY(NULL, "physical"), "materials"), material->name), "modes"),
          "there are %zu; the limit is %d", material->modes.count, MATERIAL_MODES);
  return true;
}
