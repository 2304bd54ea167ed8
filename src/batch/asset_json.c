#include "batch/asset_json.h"

#include "master/account.h"

static json_t *loop_json(earshot_loop loop) {
  return loop.end
             ? json_pack("{sIsI}", "start", (json_int_t)loop.start, "end", (json_int_t)loop.end)
             : json_null();
}

static json_t *levels_json(earshot_clip_info info, double lufs, double true_peak_db) {
  return json_pack("{sisisIsososo}", "rate", info.rate, "channels", info.channels, "frames",
                   (json_int_t)info.frames, "lufs", json_rounded(lufs, 2), "true_peak_db",
                   json_rounded(true_peak_db, 2), "loop", loop_json(info.loop));
}

static json_t *input_json(const earshot_analysis *input, bool with_maxima) {
  json_t *json = levels_json(input->info, input->lufs, input->true_peak_db),
         *resonances = json_array();
  json = json_with(json, "short", json_boolean(input->is_short));
  json = json_with(json, "lra", json_rounded(input->lra, 2));
  if (with_maxima) {
    json = json_with(json, "short_term_max_lufs", json_rounded(input->short_term_max_lufs, 2));
    json = json_with(json, "momentary_max_lufs", json_rounded(input->momentary_max_lufs, 2));
  }
  json = json_with(json, "sample_peak_db", json_rounded(input->sample_peak_db, 2));
  json = json_with(json, "clipped_samples", json_integer((json_int_t)input->clipped_samples));
  json = json_with(json, "dc", json_rounded(input->dc, 6));
  json = json_with(json, "seam", json_rounded(input->seam, 2));
  json = json_with(json, "bands",
                   json_pack("{sososo}", "body_db", json_rounded(input->body_db, 2), "presence_db",
                             json_rounded(input->presence_db, 2), "air_db",
                             json_rounded(input->air_db, 2)));
  for (const earshot_resonance *found = input->resonances;
       found < input->resonances + input->resonance_count; found++)
    resonances = json_with_item(
        resonances, json_pack("{sososo}", "hz", json_rounded(found->hz, 0), "excess_db",
                              json_rounded(found->excess_db, 2), "q", json_rounded(found->q, 1)));
  return json_with(json, "resonances", resonances);
}

static json_t *result_json(const asset *file) {
  const earshot_report *result = &file->result;
  json_t *json = levels_json(result->info, result->lufs, result->true_peak_db);
  json = json_with(json, "seal", json_text(seal_name(file->plan.seal)));
  json = json_with(json, "seam", json_rounded(result->info.loop.end ? result->seam : NAN, 2));
  json = json_with(json, "gain_db", json_rounded(result->gain_db, 2));
  json = json_with(json, "limiter_db", json_rounded(result->limiter_db, 2));
  return json_with(json, "harshness_db", json_rounded(result->harshness_db, 2));
}

static json_t *steps_json(const asset *file) {
  char lines[2048];
  account_append(&(text_buffer){lines, sizeof lines, 0}, &file->input, &file->plan, &file->result);
  json_t *steps = json_array();
  for (const char *line = lines, *end; (end = strchr(line, '\n')); line = end + 1)
    steps = json_with_item(steps, json_stringn(line, (size_t)(end - line)));
  return steps;
}

json_t *asset_work_json(const asset *file) {
  return json_pack("{sosososo}", "limited_by", json_text(limit_name(file->result.limited_by)),
                   "input", input_json(&file->input, false), "result", result_json(file), "steps",
                   steps_json(file));
}

json_t *asset_json(const asset *file, bool mastered) {
  bool ok = !file->error;
  json_t *json =
      json_pack("{sososssoss}", "path", json_text(file->name), "id",
                json_text(file->track ? file->track->id : NULL), "status",
                !ok              ? "failed"
                : file->recalled ? "cached"
                                 : "ok",
                "error", json_text(file->error), "material", material_names[file->material]);
  if (mastered)
    json = json_with(json, "output", json_text(ok ? file->output : NULL));
  if (!mastered || !ok)
    json = json_with(json, "input",
                     file->input.info.frames ? input_json(&file->input, !mastered) : json_null());
  if (!mastered)
    return json;
  json_t *work = !ok              ? json_pack("{snsns[]}", "limited_by", "result", "steps")
                 : file->recalled ? json_loads(file->recalled, 0, NULL)
                                  : asset_work_json(file);
  if (json_object_update_new(json, work) == 0)
    return json;
  json_decref(json);
  return NULL;
}

bool batch_print_json(const batch *files, bool mastered, FILE *stream) {
  bool printed = fputs("{\"files\": [", stream) != EOF;
  for (size_t i = 0; printed && i < files->assets.count; i++) {
    json_t *entry = asset_json(files->assets.items[i], mastered);
    printed = entry && fputs(i ? ",\n" : "\n", stream) != EOF &&
              json_dumpf(entry, stream, JSON_REAL_PRECISION(15)) == 0;
    json_decref(entry);
  }
  return printed && fputs("\n]}\n", stream) != EOF;
}
