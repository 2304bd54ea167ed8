#include "cue/cues.h"

#include "dsp/kernels.h"
#include "schema/document.h"

const char *const importance_names[] = {"optional", "required", "ambient", NULL};

const field cue_fields[] = {
    {TEXT_FIELD(cue, id), .required = true},
    {TEXT_FIELD(cue, description)},
    {TEXT_FIELD(cue, wanted)},
    {TEXT_FIELD(cue, bus)},
    {CHOICE_FIELD(cue, category, category_names), .fallback = -1},
    {CHOICE_FIELD(cue, importance, importance_names)},
    {NUMBER_FIELD(cue, volume, 0, MAX_VOLUME), .fallback = 1},
    {NUMBER_FIELD(cue, pitch, 1.0 / MAX_PITCH, MAX_PITCH), .fallback = 1},
    {RANGE_FIELD(cue, random_volume, 0, MAX_VOLUME), .fallback = 1},
    {RANGE_FIELD(cue, random_pitch, 1.0 / MAX_PITCH, MAX_PITCH), .fallback = 1},
    {NUMBER_FIELD(cue, cooldown_ms, 0, MAX_COOLDOWN_MS)},
    {INT_FIELD(cue, priority, 0, MAX_PRIORITY)},
    {BOOL_FIELD(cue, spatial)},
    {LIST_FIELD(cue, resources, TEXT_ITEM)},
    {LIST_FIELD(cue, weights, NUMBER_ITEM(0, 1e9))},
    {0}};

static const field sheet_fields[] = {
    {LIST_FIELD(cue_sheet, cues, OBJECT_ITEM(cue_fields)), .required = true}, {0}};

static bool fill_pool(const schema_reader *reader, const place *at, const manifest *files,
                      cue *entry) {
  if (entry->resources.count > MAX_POOL)
    return schema_fail(reader, AT_KEY(at, "resources"), "there are %zu; the limit is %d",
                       entry->resources.count, MAX_POOL);
  double total = 0;
  EACH(weight, entry->weights)
    total += *weight;
  bool weighted = entry->weights.count == entry->resources.count && total > 0;
  if (entry->weights.count && !weighted)
    schema_warn(reader, AT_KEY(at, "weights"),
                "%s has %zu weights adding up to %g for %zu resources, so equal ones are used",
                entry->id, entry->weights.count, total, entry->resources.count);
  for (size_t i = 0; i < entry->resources.count; i++) {
    const char *name = entry->resources.items[i];
    variant choice = {manifest_find(files, name), weighted ? entry->weights.items[i] : 1};
    if (!choice.track && reader->log)
      schema_warn(reader, AT_INDEX(AT_KEY(at, "resources"), i),
                  "unknown resource \"%s\" is skipped; the nearest is \"%s\"", name,
                  name_index_nearest(&files->by_name, name));
    if (!choice.track || choice.weight == 0)
      continue;
    variant *added = LIST_ADD(reader->memory, &entry->pool);
    if (!added)
      return fail_memory(reader->error);
    *added = choice;
  }
  return true;
}

bool cue_sheet_read(cue_sheet *sheet, json_t *document, const char *file, const manifest *files,
                    const earshot_log *log, earshot_error *error) {
  *sheet = (cue_sheet){.document = document};
  if (!document)
    return false;
  sheet->file = arena_print(&sheet->memory, "%s", file);
  if (!sheet->file)
    return fail_memory(error);
  schema_reader reader = {
      .file = file, .memory = &sheet->memory, .error = error, .log = log, .foreign_keys = true};
  if (!schema_read(&reader, NULL, document, sheet_fields, sheet))
    return false;
  EACH(entry, sheet->cues) {
    const place *at = AT_INDEX(AT_KEY(NULL, "cues"), entry - sheet->cues.items);
    if (entry->category >= 0)
      entry->category = (int)category_from_choice((category)entry->category);
    if (!fill_pool(&reader, at, files, entry))
      return false;
    const cue *holder = cue_find(sheet, entry->id);
    if (holder)
      schema_warn(&reader, AT_KEY(at, "id"), "\"%s\" already names cues[%td], which keeps it",
                  entry->id, holder - sheet->cues.items);
    else if (!name_index_add(&sheet->by_id, &sheet->memory, entry->id, entry))
      return fail_memory(error);
  }
  return true;
}

void cue_sheet_free(cue_sheet *sheet) {
  json_decref(sheet->document);
  arena_free(&sheet->memory);
  *sheet = (cue_sheet){0};
}

bool cue_check_fields(const schema_reader *reader, const place *at, json_t *object) {
  schema_reader partial = *reader;
  partial.overlay = true;
  return schema_read(&partial, at, object, cue_fields, &(cue){0});
}
