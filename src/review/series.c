#include "review/series.h"

enum { FLOOR_DB = -90 };

bool series_add(series *lines, const mixer *state, uint64_t end, earshot_clip *piece,
                earshot_error *error) {
  size_t skipped, count = mixer_ready_span(state, end, &skipped);
  if (!count)
    return true;
  if (lines->blocks++ % SERIES_BLOCKS == 0) {
    series_column *added = LIST_ADD(&lines->memory, &lines->columns);
    if (!added)
      return fail_memory(error);
    *added = (series_column){.lufs = added > lines->columns.items ? added[-1].lufs : -INFINITY,
                             .limiter_gain = 1};
  }
  series_column *column = &lines->columns.items[lines->columns.count - 1];
  for (size_t bus = 0; bus < state->rules->buses.count; bus++) {
    const bus_rule *rule = &state->rules->buses.items[bus];
    for (size_t c = 0; c < 2; c++)
      column->bus_power[bus] +=
          (float)state->table->energy(state->output.ready[2 + 2 * bus + c] + skipped, count) /
          (2 * SERIES_BLOCKS * BLOCK);
    column->bus_gain[bus] = rule->gain > 0 ? state->buses[bus].gain / (float)rule->gain : 1;
  }
  for (int cell = 0; cell < BLOCK_CELLS; cell++)
    column->limiter_gain = MIN(column->limiter_gain, state->output.gains[cell]);
  column->voices = MAX(column->voices, (float)(state->active_count + state->contacts.active_count));
  for (int c = 0; c < 2; c++)
    memcpy(piece->plane[c], state->output.ready[c] + skipped, count * sizeof(float));
  clip_set_frames(piece, count);
  if (!lines->meter)
    lines->meter = loudness_open(piece, (loudness_options){0}, error);
  if (!lines->meter || !loudness_add(lines->meter, piece, error))
    return false;
  if (lines->blocks % SERIES_BLOCKS == 0)
    column->lufs = (float)loudness_momentary(lines->meter);
  return true;
}

static double as_it_is(double value) {
  return value;
}

static json_t *line_json(const series *lines, size_t offset, double (*convert)(double)) {
  json_t *values = json_array();
  EACH(column, lines->columns) {
    float value;
    memcpy(&value, (const char *)column + offset, sizeof value);
    values = json_with_item(values, json_integer(llround(10 * fmax(convert(value), FLOOR_DB))));
  }
  return values;
}

json_t *series_json(const series *lines, const mix_rules *mix, int rate) {
  json_t *buses = json_array();
  for (size_t bus = 0; bus < mix->buses.count; bus++) {
    bool sounded = false;
    EACH(column, lines->columns)
      sounded = sounded || column->bus_power[bus] > 0;
    if (sounded)
      buses = json_with_item(
          buses,
          json_pack("{sssoso}", "name", mix->buses.items[bus].name, "level",
                    line_json(lines, offsetof(series_column, bus_power) + bus * sizeof(float),
                              power_to_db),
                    "gain",
                    line_json(lines, offsetof(series_column, bus_gain) + bus * sizeof(float),
                              gain_to_db)));
  }
  return json_pack("{sfsosososo}", "step", (double)(SERIES_BLOCKS * BLOCK) / rate, "lufs",
                   line_json(lines, offsetof(series_column, lufs), as_it_is), "limiter",
                   line_json(lines, offsetof(series_column, limiter_gain), gain_to_db), "voices",
                   line_json(lines, offsetof(series_column, voices), as_it_is), "buses", buses);
}

void series_free(series *lines) {
  loudness_close(lines->meter, NULL, NULL);
  arena_free(&lines->memory);
}
