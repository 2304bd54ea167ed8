#include "batch/steps.h"
#include "cli/console.h"
#include "cli/files.h"

#include <stdlib.h>

typedef struct table_row {
  const asset *file;
  double key;
} table_row;

static int by_falling_key(const void *first, const void *second) {
  const table_row *a = first, *b = second;
  return a->key != b->key ? (a->key > b->key ? -1 : 1) : strcmp(a->file->name, b->file->name);
}

static void print_row(const asset *file, double median) {
  const earshot_analysis *in = &file->input;
  printf("%6s %6s %6s %6s %5s %6s %6s %7zu %7.4f %6s %6s %6s %6.2f %8.2f  %s", LEVEL_TEXT(in->lufs),
         LEVEL_TEXT(in->lufs - median), LEVEL_TEXT(in->short_term_max_lufs),
         LEVEL_TEXT(in->momentary_max_lufs), LEVEL_TEXT(in->lra), LEVEL_TEXT(in->true_peak_db),
         LEVEL_TEXT(in->sample_peak_db), in->clipped_samples, round(in->dc * 1e4) / 1e4 + 0.0,
         LEVEL_TEXT(in->body_db), LEVEL_TEXT(in->presence_db - in->body_db),
         LEVEL_TEXT(in->air_db - in->body_db), in->seam, (double)in->info.frames / in->info.rate,
         file->name);
  if (in->is_short)
    printf("  (short)");
  if (in->info.loop.end)
    printf("  (loop %zu-%zu)", in->info.loop.start, in->info.loop.end);
  for (int i = 0; i < in->resonance_count; i++)
    printf("  (rings at %.0f Hz, +%.1f dB)", in->resonances[i].hz, in->resonances[i].excess_db);
  putchar('\n');
}

// Furthest from the material's median loudness first, which puts silent files at the top.
static void print_material(table_row *rows, size_t count, earshot_material material) {
  qsort(rows, count, sizeof *rows, by_falling_key);
  size_t audible = 0;
  while (audible < count && isfinite(rows[audible].key))
    audible++;
  double median = audible ? (rows[audible / 2].key + rows[(audible - 1) / 2].key) / 2 : NAN;
  for (size_t i = 0; i < count; i++)
    rows[i].key = i < audible ? fabs(rows[i].key - median) : INFINITY;
  qsort(rows, count, sizeof *rows, by_falling_key);
  printf("%s: %zu file%s, median %s LUFS\n", material_names[material], count, count == 1 ? "" : "s",
         LEVEL_TEXT(median));
  puts("  LUFS vs med  S max  M max   LRA   dBTP   dBFS clipped      DC   body   pres    air   "
       "seam  seconds  file");
  for (size_t i = 0; i < count; i++)
    print_row(rows[i].file, median);
  putchar('\n');
}

static void print_table(const batch *files, const options *given) {
  (void)given;
  table_row *rows = calloc(files->assets.count, sizeof *rows);
  if (!rows)
    console_error("out of memory");
  for (earshot_material material = 0; rows && material < EARSHOT_MATERIAL_COUNT; material++) {
    size_t count = 0;
    EACH(file, files->assets)
      if (!(*file)->error && (*file)->material == material)
        rows[count++] = (table_row){*file, (*file)->input.lufs};
    if (count)
      print_material(rows, count, material);
  }
  free(rows);
}

static bool work(batch *files, const options *given, earshot_error *error) {
  return batch_analyse(files, given->no_dual_mono, error);
}

static int run(const options *given) {
  return run_on_files(&(file_command){work, print_table, "measured", false}, given, NULL);
}

const command analyse_command = {"analyse",
                                 "PATH...",
                                 "Measure loudness, peaks, spectrum and loops",
                                 "no-dual-mono material preset jobs json quiet",
                                 1,
                                 SIZE_MAX,
                                 run};
