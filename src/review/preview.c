#include "review/preview.h"

#include "base/path.h"
#include "base/walk.h"
#include "batch/asset_json.h"
#include "batch/groups.h"
#include "batch/steps.h"
#include "dsp/fade.h"
#include "dsp/fold.h"
#include "review/page.h"
#include "review/report.h"

#include <limits.h>

enum { WAVEFORM_COLUMNS = 400 };
#define WRAP_SECONDS 1.5

enum { BEFORE, AFTER, BEFORE_WRAP, AFTER_WRAP };
static const char *const subfolders[] = {"before", "after", "before-wrap", "after-wrap"};

// Float, because a source may decode over full scale.
static const earshot_encoding unchanged = {.bits = 32}, shipped = {.bits = 16};

typedef struct preview {
  const char *folder;
  json_t **pictures; // for each asset
} preview;

static json_t *write_version(const preview *page, const asset *file, int version,
                             const earshot_clip *clip, earshot_error *error) {
  arena memory = {0};
  const char *relative =
      path_join(&memory, subfolders[version], path_with_extension(&memory, file->relative, ".wav"));
  const char *path = path_join(&memory, page->folder, relative);
  bool is_source = version == BEFORE || version == BEFORE_WRAP;
  json_t *url = path && earshot_clip_write(clip, path, is_source ? &unchanged : &shipped, error)
                    ? json_url(relative)
                    : NULL;
  arena_free(&memory);
  return url;
}

// A browser cannot loop a file from disk without a gap, so the wrap is a file of its own.
static json_t *write_wrap(const preview *page, const asset *file, int version,
                          const earshot_clip *clip, earshot_error *error) {
  earshot_clip wrap = {0};
  size_t half = seconds_to_frames(WRAP_SECONDS, clip->rate), fade = (size_t)clip->rate / 50;
  json_t *url = NULL;
  if (clip_reset(&wrap, clip->channels, clip->rate, error) &&
      clip_reserve(&wrap, 2 * half, error)) {
    for (int c = 0; c < clip->channels; c++) {
      clip_read_around(clip, c, clip_loop_or_whole(clip), -(ptrdiff_t)half, 2 * half,
                       wrap.plane[c]);
      fade_in(wrap.plane[c], fade);
      fade_out(wrap.plane[c] + 2 * half - fade, fade);
    }
    clip_set_frames(&wrap, 2 * half);
    url = write_version(page, file, version, &wrap, error);
  }
  clip_release(&wrap);
  return url;
}

// Each column's peak, in thousandths of full scale.
static json_t *waveform_json(const earshot_clip *clip) {
  json_t *columns = json_array();
  size_t count = MIN(clip->frames, (size_t)WAVEFORM_COLUMNS);
  for (size_t column = 0; column < count; column++) {
    float peak = 0;
    for (int c = 0; c < clip->channels; c++)
      for (size_t i = column * clip->frames / count, end = (column + 1) * clip->frames / count;
           i < end; i++)
        peak = MAX(peak, fabsf(clip->plane[c][i]));
    columns = json_with_item(columns, json_integer(llroundf(peak * 1000)));
  }
  return columns;
}

static json_t *describe_version(const preview *page, const asset *file, int version,
                                const earshot_clip *clip, earshot_error *error) {
  // Every frame counts, or the two curves would differ by which frames were sampled.
  earshot_analysis_settings settings = file->profile->analysis;
  settings.scope = EARSHOT_SCOPE_PLAN;
  settings.resonance.spectra = INT_MAX;
  settings.resonance.min_seconds = INFINITY;
  earshot_analysis analysis;
  if (!earshot_analyse(clip, &settings, &analysis, error))
    return NULL;
  json_t *spectrum = json_array();
  for (int i = 0; i < EARSHOT_SPECTRUM_POINTS; i++)
    spectrum = json_with_item(spectrum, json_rounded(analysis.spectrum_db[i], 1));
  return json_pack("{sosososo}", "waveform", waveform_json(clip), "spectrum", spectrum, "url",
                   write_version(page, file, version, clip, error), "wrap_url",
                   file->plan.seal ? write_wrap(page, file, version + BEFORE_WRAP, clip, error)
                                   : json_null());
}

static bool preview_step(void *context, size_t index, asset *file, earshot_clip *clip,
                         earshot_error *error) {
  preview *page = context;
  if (!asset_measure(file, clip, EARSHOT_SCOPE_LEVELS, false, error))
    return false;
  earshot_plan_make(&file->input, file->profile, &file->plan);
  if (clip->channels > 2)
    clip_fold(clip);
  json_t *pictures =
      json_with(json_object(), "before", describe_version(page, file, BEFORE, clip, error));
  bool mastered = pictures && asset_master(file, clip, error);
  page->pictures[index] = json_with(
      pictures, "after", mastered ? describe_version(page, file, AFTER, clip, error) : NULL);
  return page->pictures[index] || (!error->status && fail_memory(error));
}

static json_t *files_json(const batch *files, const preview *page) {
  json_t *list = json_array();
  for (size_t i = 0; i < files->assets.count; i++) {
    const asset *file = files->assets.items[i];
    if (file->twin)
      continue;
    json_t *entry =
        json_with(asset_json(file, true), "ceiling_db", json_real(file->profile->level.ceiling_db));
    list = json_with_item(
        list, json_with(entry, "versions", page->pictures[i] ? page->pictures[i] : json_null()));
  }
  return list;
}

typedef struct gallery {
  batch *files;
  clip_cache cache;
  json_t *links;
  earshot_error *error;
} gallery;

static bool add_scenario(void *context, const char *path, const char *relative) {
  gallery *shown = context;
  const batch_options *options = &shown->files->options;
  arena *memory = &shown->files->memory;
  if (strcmp(path_extension(path), ".json") != 0)
    return true;
  const char *stem = path_join(memory, "scenarios", *relative ? relative : path_name(path)),
             *page = path_with_extension(memory, stem, ".html"),
             *audio = path_with_extension(memory, stem, ".wav");
  review_options wanted = {.render = {.playback = {.preset = options->preset,
                                                   .seed = -1,
                                                   .workers = options->jobs,
                                                   .log = *options->log,
                                                   .cache = &shown->cache},
                                      .bits = 16,
                                      .output = path_join(memory, options->output_folder, audio)},
                           .for_report = true,
                           .report = path_join(memory, options->output_folder, page)};
  if (!wanted.render.output || !wanted.report)
    return fail_memory(shown->error);
  scenario story;
  review heard = {0};
  bool written = scenario_load(&story, path, shown->error) &&
                 review_run(&heard, &story, &wanted, shown->error) &&
                 report_write(&heard, wanted.report, shown->error);
  shown->links = json_with_item(
      shown->links,
      json_pack("{sososo}", "name", json_text(path_with_extension(memory, path_name(path), "")),
                "report", json_url(page), "audio", json_url(audio)));
  review_free(&heard);
  scenario_free(&story);
  return written;
}

bool preview_write(batch *files, const char *scenarios, earshot_error *error) {
  preview page = {files->options.output_folder,
                  arena_alloc(&files->memory, files->assets.count, sizeof(json_t *))};
  const char *index = path_join(&files->memory, page.folder, "index.html");
  if (!page.pictures || !index)
    return fail_memory(error);
  if (!batch_assign_outputs(files, subfolders[AFTER], ".wav", error))
    return false;
  for (size_t version = 0; version < COUNT(subfolders); version++)
    if (version != AFTER && !batch_guard_outputs(files, subfolders[version], ".wav", error))
      return false;
  if (!batch_share_gains(files, NULL, false, error) ||
      !batch_run(files, preview_step, &page, error))
    return false;
  gallery shown = {files, CLIP_CACHE_INIT, json_array(), error};
  bool written =
      !scenarios ||
      walk_folder(&(walker){.memory = &files->memory, .context = &shown, .file = add_scenario},
                  scenarios, error);
  cache_free(&shown.cache);
  json_t *data = json_pack("{soso}", "files", files_json(files, &page), "scenarios", shown.links);
  written = written && page_write("preview.html", data, index, error);
  json_decref(data);
  return written;
}
